#pragma once

#include "program/process_use.hpp"

namespace texelscope {

/// A run's time as an idle machine with a core for each thread would show it, so that a busy one changes nothing.
class RunClock {
public:
    /// Takes a look at the run, `wallSeconds` after the last. A sleep that `isExcused` is not counted.
    void advance(const ProcessorUse& use, double wallSeconds, bool isExcused);

    [[nodiscard]] double computed() const { return computed_; }
    [[nodiscard]] double asleep() const { return asleep_; }
    [[nodiscard]] double seconds() const { return computed_ + asleep_; }

private:
    double processorSeconds_ = 0;
    double computed_ = 0;
    double asleep_ = 0;
};

} // namespace texelscope
