#pragma once

#include "base/files.hpp"
#include "program/build.hpp"
#include "trace/detail.hpp"
#include "trace/run_protocol.hpp"

namespace texelscope {

struct CheckOptions {
    BuildOptions build;
    std::vector<std::string> arguments;
    RunLimits limits;
    std::size_t threads = 0;          ///< 0 for all cores
    std::optional<std::string> input; ///< in place of this process's standard input
    std::filesystem::path folder;     ///< to run in; empty for the current one
    RunRequest request;
    Debugging debugging = Debugging::None;
    bool inScratchLayer = false; ///< so that it changes no file, as a run that nobody asked for must not
};

struct CheckObserver {
    std::function<void(std::string_view)> onOutput;
    std::function<void(std::string_view)> onErrors;
    std::function<void(double seconds, const run_protocol::Progress&)> onProgress;
    /// Is given the run's folder once the program waits for questions. No limit applies until it returns.
    std::function<void(const std::filesystem::path&)> onPause;
};

struct CheckResult {
    Sources sources;
    std::optional<RunEnd> run; ///< empty if the program did not compile
    Trace trace;
    RunDetail detail;
    Findings findings;
    std::string failingLine; ///< the first of its output that says that it failed
    Findings allowed;        ///< by a comment in the source, and so not among the findings
};

/// A program that can be run on the model again and again.
class CompiledProgram {
public:
    explicit CompiledProgram(const CheckOptions& options);

    /// Runs it in a child process, and diagnoses what it did.
    [[nodiscard]] CheckResult run(const CheckOptions& options, const CheckObserver& observer = {}) const;
    /// Likewise, but with no findings.
    [[nodiscard]] CheckResult record(const CheckOptions& options, const CheckObserver& observer = {}) const;
    [[nodiscard]] const Sources& sources() const { return build_.sources; }
    /// The program's first argument, which differs between two builds. Empty if it did not compile.
    [[nodiscard]] const std::filesystem::path& path() const { return build_.program; }
    [[nodiscard]] const Findings& errors() const { return build_.errors; }

private:
    TemporaryFolder folder_;
    Build build_;
};

inline CheckResult checkProgram(const CheckOptions& options, const CheckObserver& observer = {}) {
    return CompiledProgram(options).run(options, observer);
}

/// Runs a built program with the options' arguments, input, folder and limits. `runFolder` takes its input.
RunEnd runAsAsked(const std::filesystem::path& program, const CheckOptions& options,
                  const std::filesystem::path& runFolder, std::vector<std::string> environment = {},
                  const RunObserver& observer = {});

} // namespace texelscope
