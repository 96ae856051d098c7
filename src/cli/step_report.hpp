#pragma once

#include "debug/thread_run.hpp"

namespace texelscope {

/// Counted from 0.
struct StepRange {
    std::uint64_t first = 0;
    std::uint64_t end = std::numeric_limits<std::uint64_t>::max();
};

// These print as they go, since a thread may have millions of steps.
void printSteps(const ThreadRun& run, const Sources& sources, const StepRange& range);
void printStepsAsJson(const ThreadRun& run, const StepRange& range);

} // namespace texelscope
