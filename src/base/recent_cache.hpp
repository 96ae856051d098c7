#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

namespace texelscope {

/// Empties every cache, but for the entries that belong to the memory at `inUse`. For when no run is about to follow.
void releaseCaches(const void* inUse);

/// What releaseCaches sees of a cache.
class ReleasableCache {
public:
    ReleasableCache(const ReleasableCache&) = delete;
    ReleasableCache& operator=(const ReleasableCache&) = delete;
    virtual ~ReleasableCache();
    virtual void release(const void* inUse) = 0;

protected:
    ReleasableCache() = default;
    /// Called once the derived cache is whole, since another thread may then release it.
    void enlist();
};

/// Remembers the last few results of a costly pure function. Safe to share between threads.
template <class Key, class Value> class RecentCache final : public ReleasableCache {
public:
    /// The memory that an entry belongs to.
    using Memory = const void* (*)(const Key&, const Value&);

    explicit RecentCache(std::size_t capacity, Memory memoryOf = nullptr) : capacity_(capacity), memoryOf_(memoryOf) {
        enlist();
    }

    template <class Make> Value get(const Key& key, Make make) {
        {
            const std::scoped_lock lock(mutex_);
            const auto found = std::ranges::find(entries_, key, &std::pair<Key, Value>::first);
            if (found != entries_.end()) {
                std::rotate(entries_.begin(), found, found + 1);
                return entries_.front().second;
            }
            while (entries_.size() >= capacity_) entries_.pop_back();
        }
        Value value = make();
        const std::scoped_lock lock(mutex_);
        entries_.emplace_front(key, value);
        return value;
    }

    void release(const void* inUse) override {
        const std::scoped_lock lock(mutex_);
        std::erase_if(entries_, [&](const std::pair<Key, Value>& entry) {
            return memoryOf_ == nullptr || memoryOf_(entry.first, entry.second) != inUse;
        });
    }

private:
    std::size_t capacity_;
    Memory memoryOf_;
    std::mutex mutex_;
    std::deque<std::pair<Key, Value>> entries_;
};

} // namespace texelscope
