#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

namespace texelscope {

/// Whether work is usually done in a few milliseconds, so that a frame may wait for it.
enum class Pace : std::uint8_t { Quick, Slow };

/// Counts the work that is under way on other threads, for a window that sleeps while there is none.
class Activity {
public:
    /// `wake` is called on a worker's thread when it has a result.
    explicit Activity(std::function<void()> wake = [] {}) : wake_(std::move(wake)) {}

    /// The work counts for as long as a copy of the result lives.
    [[nodiscard]] std::shared_ptr<void> begin(Pace pace);
    [[nodiscard]] bool busy() const;
    /// Says that this frame would look better with the results of the quick work.
    void noteMissed() { missed_ = true; }
    /// Returns whether something was missed since the last call, and all quick work is done by the deadline.
    bool awaitQuickWork(std::chrono::steady_clock::time_point deadline);
    [[nodiscard]] const std::function<void()>& wake() const { return wake_; }

private:
    std::function<void()> wake_;
    mutable std::mutex mutex_;
    std::condition_variable ended_;
    std::size_t quick_ = 0;
    std::size_t slow_ = 0;
    bool missed_ = false; ///< for the window's thread alone
};

} // namespace texelscope
