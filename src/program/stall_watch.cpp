#include "program/stall_watch.hpp"

namespace texelscope {

bool StallWatch::findsStall(int process, const RunClock& clock, RunPhase phase, bool hasPrinted) {
    if (phase == RunPhase::MovedOn) {
        movedAt_ = livelyAt_ = clock;
        loops_ = newLoopWatch();
        return false;
    }
    if (hasPrinted || clock.computed() - livelyAt_.computed() > 1) livelyAt_ = clock;
    const double computed = clock.computed() - movedAt_.computed();
    return clock.asleep() - livelyAt_.asleep() > limit_ || (phase == RunPhase::InSameBlock && computed > limit_) ||
           loops_.findsEndlessLoop(process, computed);
}

} // namespace texelscope
