#pragma once

#include "base/files.hpp"
#include "program/build.hpp"
#include "program/run_protocol.hpp"
#include "trace/detail.hpp"

namespace texelscope {

struct CheckOptions {
    BuildOptions build;
    std::vector<std::string> arguments;
    RunLimits limits;
    std::size_t threads = 0;          ///< 0 for all cores
    std::optional<std::string> input; ///< in place of this process's standard input
    std::filesystem::path folder;     ///< to run in; empty for the current one
    RunRequest request;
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
    RunDetail detail;
    std::vector<ProgramFinding> findings;
};

/// A program that can be run on the model again and again.
class CompiledProgram {
public:
    explicit CompiledProgram(const CheckOptions& options);

    /// Runs it in a child process, and diagnoses what it did.
    [[nodiscard]] CheckResult run(const CheckOptions& options, const CheckObserver& observer = {}) const;
    [[nodiscard]] const Sources& sources() const { return build_.sources; }

private:
    TemporaryFolder folder_;
    Build build_;
};

inline CheckResult checkProgram(const CheckOptions& options, const CheckObserver& observer = {}) {
    return CompiledProgram(options).run(options, observer);
}

/// Runs a built program with the options' arguments, input, folder and limits. `scratch` is a folder for its input.
RunEnd runAsAsked(const std::filesystem::path& program, const CheckOptions& options,
                  const std::filesystem::path& scratch, std::vector<std::string> environment = {},
                  const RunObserver& observer = {});

} // namespace texelscope
