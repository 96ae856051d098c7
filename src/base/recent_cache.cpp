#include "base/recent_cache.hpp"

#include <vector>

namespace texelscope {
namespace {

struct CacheList {
    std::mutex mutex;
    std::vector<ReleasableCache*> caches;
};

CacheList& enlisted() {
    static CacheList list;
    return list;
}

} // namespace

void releaseCaches(const void* inUse) {
    const std::scoped_lock lock(enlisted().mutex);
    for (ReleasableCache* cache : enlisted().caches) cache->release(inUse);
}

void ReleasableCache::enlist() {
    const std::scoped_lock lock(enlisted().mutex);
    enlisted().caches.push_back(this);
}

ReleasableCache::~ReleasableCache() {
    const std::scoped_lock lock(enlisted().mutex);
    std::erase(enlisted().caches, this);
}

} // namespace texelscope
