#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace texelscope {

/// Does slow work on a thread of its own. A job that has not started is replaced by a newer one, so nothing queues.
template <class Result> class LatestJob {
public:
    /// `wake` is called on the worker's thread when a result is ready.
    explicit LatestJob(std::function<void()> wake)
        : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { work(stop); }) {}

    void submit(std::function<Result()> job) {
        const std::scoped_lock lock(mutex_);
        waiting_ = std::move(job);
        changed_.notify_all();
    }

    /// The newest finished result, once. Rethrows what the job threw.
    std::optional<Result> take() {
        const std::scoped_lock lock(mutex_);
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
        return std::exchange(finished_, std::nullopt);
    }

    /// Whether a result is still to come or to be taken.
    [[nodiscard]] bool pending() const {
        const std::scoped_lock lock(mutex_);
        return running_ || waiting_ || finished_ || failure_;
    }

private:
    void work(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, stop, [&] { return static_cast<bool>(waiting_); }) && !stop.stop_requested()) {
            const std::function<Result()> job = std::exchange(waiting_, nullptr);
            running_ = true;
            lock.unlock();
            std::optional<Result> result;
            std::exception_ptr failure;
            try {
                result = job();
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();
            finished_ = std::move(result);
            failure_ = failure;
            running_ = false;
            wake_();
        }
    }

    std::function<void()> wake_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::function<Result()> waiting_;
    std::optional<Result> finished_;
    std::exception_ptr failure_;
    bool running_ = false;
    std::jthread thread_;
};

} // namespace texelscope
