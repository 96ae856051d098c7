#pragma once

#include "base/background.hpp"

namespace texelscope {

/// A Background for work that may take long. A new key stops the work for the old one.
template <class Key, class Value> class Inquiry {
public:
    using Answer = Background<std::pair<Key, std::uint64_t>, Value>::Answer;

    explicit Inquiry(Activity& activity) : background_(activity, Pace::Slow) {}
    Inquiry(const Inquiry&) = delete;
    Inquiry& operator=(const Inquiry&) = delete;
    ~Inquiry() { stop_.request_stop(); }

    /// Null until the answer for this very key has come.
    const Answer* ask(const Key& key, std::function<Value(const Key&, const std::stop_token&)> make) {
        if (asked_ != key) {
            std::exchange(stop_, {}).request_stop();
            asked_ = key;
            ++count_;
        }
        const Answer* const answer =
            background_.ask({key, count_}, [make = std::move(make), stop = stop_.get_token()](const auto& counted) {
                return make(counted.first, stop);
            });
        return answer != nullptr && answer->key.second == count_ ? answer : nullptr;
    }

    void forget() {
        if (asked_) std::exchange(stop_, {}).request_stop();
        asked_.reset();
        background_.forget();
    }

private:
    std::optional<Key> asked_;
    std::uint64_t count_ = 0; ///< so that work that was stopped is not taken for the same key's answer
    std::stop_source stop_;
    Background<std::pair<Key, std::uint64_t>, Value> background_;
};

} // namespace texelscope
