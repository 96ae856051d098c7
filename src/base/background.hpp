#pragma once

#include "base/activity.hpp"
#include "base/latest_job.hpp"

#include <string>

namespace texelscope {

/// A value that is worked out from a key on a thread of its own. Whoever shows it asks in every frame, and neither
/// waits for the work nor is ended by its failure.
template <class Key, class Value> class Background {
public:
    struct Answer {
        Key key;
        std::optional<Value> value;
        std::string error; ///< why there is no value
    };

    Background(Activity& activity, Pace pace) : activity_(activity), pace_(pace) {}

    /// Starts `make` unless it was last started for an equal key.
    void prepare(const Key& key, std::function<Value(const Key&)> make) {
        if (!job_) job_.emplace(activity_.wake());
        if (asked_ == key) return;
        asked_ = key;
        job_->submit([key, make = std::move(make), counted = activity_.begin(pace_)]() -> Answer {
            try {
                return {key, make(key), {}};
            } catch (const std::exception& error) {
                return {key, std::nullopt, error.what()};
            }
        });
    }

    /// Prepares, and returns the newest answer, which may be for an earlier key; null before the first.
    const Answer* ask(const Key& key, std::function<Value(const Key&)> make) {
        prepare(key, std::move(make));
        if (std::optional<Answer> finished = job_->take()) answer_ = std::move(finished);
        if (pace_ == Pace::Quick && (!answer_ || answer_->key != key)) activity_.noteMissed();
        return answer_ ? &*answer_ : nullptr;
    }

    [[nodiscard]] const std::optional<Answer>& latest() const { return answer_; }

    /// Lets go of the key and the value, which may be large.
    void forget() {
        asked_.reset();
        answer_.reset();
        if (job_) job_->take();
    }

private:
    Activity& activity_;
    Pace pace_;
    std::optional<Key> asked_;
    std::optional<Answer> answer_;
    std::optional<LatestJob<Answer>> job_; ///< started on first use
};

} // namespace texelscope
