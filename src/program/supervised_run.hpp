#pragma once

#include "base/process.hpp"

#include <chrono>
#include <functional>
#include <map>
#include <stop_token>

namespace texelscope {

struct RunLimits {
    double seconds = 300;
    double stallSeconds = 30; ///< with no sign of progress
    std::size_t memoryMebibytes = 4096;
    std::size_t outputMebibytes = 16;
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

struct RunObserver {
    std::function<void(std::string_view)> onOutput; ///< these two get text as it comes
    std::function<void(std::string_view)> onErrors;
    std::function<bool(double seconds)> onWait; ///< called many times a second; returns whether the work has moved on
    std::function<int()> innerProcess;          ///< the one to measure, where the command only starts it
};

/// Runs a command under limits. Past one it is asked to end, and soon afterwards killed. Time spent waiting for a
/// person at the terminal does not count.
RunEnd runSupervised(const std::vector<std::string>& command, ProcessOptions options, const RunLimits& limits,
                     const RunObserver& observer = {});

} // namespace texelscope
