#pragma once

#include "base/process.hpp"

#include <chrono>
#include <functional>
#include <map>
#include <stop_token>

namespace texelscope {

/// Three quarters of the machine's, or of its container's.
std::size_t defaultMemoryMebibytes();

/// The seconds are those of a `RunClock`.
struct RunLimits {
    double seconds = 300;
    double stallSeconds = 30; ///< see `StallWatch`
    std::size_t memoryMebibytes = defaultMemoryMebibytes();
    std::size_t outputMebibytes = 512;
    std::stop_token stop; ///< interrupts the run
};

enum class StopReason : std::uint8_t { None, Time, Stall, Memory, Output, Interrupted };

struct RunEnd {
    ProcessEnd process;
    StopReason stopped = StopReason::None;
    std::string output;
    std::string errors;
    /// From a scratch layer: a hash of each file that was written or deleted there, by its path.
    std::map<std::string, std::size_t> files;
};

/// Where a run is, beside where it was when this was last asked.
enum class RunPhase : std::uint8_t { MovedOn, InSameBlock, StillOnHost };

struct RunObserver {
    std::function<void(std::string_view)> onOutput; ///< these two get text as it comes
    std::function<void(std::string_view)> onErrors;
    std::function<RunPhase(double seconds)> onWait; ///< called many times a second; without it, no run stalls
    std::function<int()> innerProcess;              ///< the one to measure, where the command only starts it
};

/// Runs a command under limits. Past one it is asked to end, and soon afterwards killed. Time spent waiting for a
/// person at the terminal, or for a core, does not count.
RunEnd runSupervised(const std::vector<std::string>& command, ProcessOptions options, const RunLimits& limits,
                     const RunObserver& observer = {});

} // namespace texelscope
