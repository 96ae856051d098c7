#include "program/run_clock.hpp"

#include <algorithm>

namespace texelscope {

void RunClock::advance(const ProcessorUse& use, double wallSeconds, bool isExcused) {
    // After a longer gap, as from Ctrl+Z, one look says nothing of the time between.
    constexpr double longestSleepSeen = 0.1;
    const double used = std::max(use.seconds - processorSeconds_, 0.0);
    processorSeconds_ += used;
    computed_ += used / static_cast<double>(std::max<std::size_t>(use.runnable, 1));
    if (use.runnable == 0 && !isExcused) asleep_ += std::min(wallSeconds, longestSleepSeen);
}

} // namespace texelscope
