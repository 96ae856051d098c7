#pragma once

#include "program/build.hpp"
#include "program/run_protocol.hpp"

namespace texelscope {

struct CheckOptions {
    BuildOptions build;
    std::vector<std::string> arguments;
    RunLimits limits;
    std::size_t threads = 0; ///< 0 for all cores
};

struct CheckObserver {
    std::function<void(std::string_view)> onOutput;
    std::function<void(std::string_view)> onErrors;
    std::function<void(double seconds, const run_protocol::Progress&)> onProgress;
};

struct CheckResult {
    Sources sources;
    std::optional<RunEnd> run; ///< empty if the program did not compile
    Trace trace;
    std::vector<ProgramFinding> findings;
};

/// Compiles a program, runs it on the model in a child process, and diagnoses what it did.
CheckResult checkProgram(const CheckOptions& options, const CheckObserver& observer = {});

} // namespace texelscope
