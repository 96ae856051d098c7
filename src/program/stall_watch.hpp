#pragma once

#include "program/loop_watch.hpp"
#include "program/run_clock.hpp"
#include "program/supervised_run.hpp"

namespace texelscope {

/// Tells a run that is stuck from one that is only long. It is stuck once one block has computed for the limit, once
/// it has done little but sleep for the limit, or once it is in a loop that changes nothing for a tenth of it.
class StallWatch {
public:
    explicit StallWatch(double limit) : limit_(limit) {}

    /// To be asked many times a second.
    bool findsStall(int process, const RunClock& clock, RunPhase phase, bool hasPrinted);

private:
    [[nodiscard]] LoopWatch newLoopWatch() const { return LoopWatch(limit_ / 10); }

    double limit_;
    RunClock movedAt_;
    RunClock livelyAt_; ///< when it last moved on, printed, or had computed for another second
    LoopWatch loops_ = newLoopWatch();
};

} // namespace texelscope
