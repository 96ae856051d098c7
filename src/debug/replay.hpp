#pragma once

#include "debug/thread_run.hpp"
#include "program/check.hpp"
#include "program/places.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace texelscope {

/// A build with probes.
struct ProbedProgram {
    /// Throws UserError if it does not compile.
    explicit ProbedProgram(const CheckOptions& options);

    CompiledProgram compiled;
    std::optional<CodeMap> code;
};

/// A run of a program that is paused before one launch. Any thread may ask it, and several may at once. Whatever waits
/// throws Cancelled once it is asked to stop, and UserError where there is no answer.
class Replay {
public:
    /// It starts the run, and returns.
    Replay(std::shared_ptr<const ProbedProgram> program, CheckOptions options, std::uint32_t launch);

    [[nodiscard]] std::uint32_t launchNumber() const { return launchNumber_; }
    /// Waits for the run to get there.
    std::shared_ptr<const ReplayedLaunch> launch(const std::stop_token& stop);
    /// 0 before it has got there.
    [[nodiscard]] std::size_t bufferBytes() const { return bufferBytes_; }

    /// `useFolder` is given the answer's files, before they are removed.
    Answer ask(Question question, const std::stop_token& stop,
               const std::function<void(Answer&, const std::filesystem::path&)>& useFolder = {});

private:
    void run(CheckOptions options, const std::stop_token& stop);
    void awaitAnswer(const std::filesystem::path& folder, const std::stop_token& stop) const;

    std::shared_ptr<const ProbedProgram> program_;
    std::uint32_t launchNumber_;
    double mostSeconds_;
    std::atomic<std::uint64_t> questions_ = 0;
    std::atomic<std::size_t> bufferBytes_ = 0;

    std::mutex lock_;
    std::condition_variable_any changed_;
    std::filesystem::path folder_;
    std::shared_ptr<const ReplayedLaunch> launch_;
    std::string failure_;
    std::jthread supervisor_;
};

} // namespace texelscope
