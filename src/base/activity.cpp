#include "base/activity.hpp"

#include <utility>

namespace texelscope {

std::shared_ptr<void> Activity::begin(Pace pace) {
    std::size_t& count = pace == Pace::Quick ? quick_ : slow_;
    const std::scoped_lock lock(mutex_);
    ++count;
    return {nullptr, [this, &count](void*) {
                const std::scoped_lock ending(mutex_);
                --count;
                ended_.notify_all();
            }};
}

bool Activity::busy() const {
    const std::scoped_lock lock(mutex_);
    return quick_ + slow_ > 0;
}

bool Activity::awaitQuickWork(std::chrono::steady_clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    return std::exchange(missed_, false) && ended_.wait_until(lock, deadline, [&] { return quick_ == 0; });
}

} // namespace texelscope
