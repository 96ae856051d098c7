#pragma once

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

namespace texelscope {

/// Remembers the last few results of a costly pure function. Safe to share between threads.
template <class Key, class Value> class RecentCache {
public:
    explicit RecentCache(std::size_t capacity) : capacity_(capacity) {}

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

private:
    std::size_t capacity_;
    std::mutex mutex_;
    std::deque<std::pair<Key, Value>> entries_;
};

} // namespace texelscope
