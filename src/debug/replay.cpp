#include "debug/replay.hpp"

#include "base/error.hpp"
#include "base/local_socket.hpp"
#include "base/text.hpp"
#include "program/wording.hpp"

#include <poll.h>

namespace texelscope {

namespace fs = std::filesystem;

ProbedProgram::ProbedProgram(const CheckOptions& options) : compiled(options) {
    if (compiled.path().empty())
        refuse("the program does not compile. {}:{}: {}", compiled.errors().at(0).place.line().file,
               compiled.errors()[0].place.line().line, compiled.errors()[0].message);
    code.emplace(compiled.path(), compiled.sources());
}

Replay::Replay(std::shared_ptr<const ProbedProgram> program, CheckOptions options, std::uint32_t launch)
    : program_(std::move(program)), launchNumber_(launch), mostSeconds_(options.limits.seconds),
      supervisor_([this, given = std::move(options)](const std::stop_token& stop) { run(given, stop); }) {}

void Replay::run(CheckOptions options, const std::stop_token& stop) {
    options.request.replay->pausesAt = launchNumber_;
    options.limits.stop = stop;
    const auto onPause = [&](const fs::path& folder) {
        if (stop.stop_requested()) return;
        PausedLaunch paused = loadPausedLaunch(folder);
        program_->code->resolve([&](const PlaceVisitor& visit) {
            visit(paused.launch.when.place);
            for (BufferFacts& buffer : paused.buffers) visit(buffer.allocatedAt);
        });
        for (const BufferFacts& buffer : paused.buffers) bufferBytes_ += buffer.bytes;
        auto replayed = std::make_shared<const ReplayedLaunch>(std::move(paused), program_->compiled.sources());
        std::unique_lock lock(lock_);
        folder_ = folder;
        launch_ = std::move(replayed);
        changed_.notify_all();
        changed_.wait(lock, stop, [] { return false; });
    };
    std::string failure;
    try {
        const CheckResult result = program_->compiled.record(options, {.onPause = onPause});
        failure =
            result.run->stopped == StopReason::None
                ? fmt::format("there is no launch {}: the program makes {}", launchNumber_, result.detail.launches)
                : fmt::format("the program did not get to launch {}. {}", launchNumber_, describeEnd(result));
    } catch (const std::exception& error) {
        failure = error.what();
    }
    const std::scoped_lock lock(lock_);
    failure_ = failure.ends_with('.') ? failure.substr(0, failure.size() - 1) : failure;
    changed_.notify_all();
}

std::shared_ptr<const ReplayedLaunch> Replay::launch(const std::stop_token& stop) {
    std::unique_lock lock(lock_);
    if (!changed_.wait(lock, stop, [&] { return launch_ || !failure_.empty(); })) throw Cancelled();
    if (!launch_) refuse("{}", failure_);
    return launch_;
}

void Replay::awaitAnswer(const fs::path& folder, const std::stop_token& stop) const {
    const FileDescriptor socket = connectTo(folder_ / questionSocketName);
    sendMessage(socket, folder.filename().string());
    const std::stop_callback takeBack(stop, [&] { shutDown(socket); });
    pollfd closing{socket.number(), POLLIN, 0};
    constexpr double mostMilliseconds = std::numeric_limits<int>::max();
    if (TEMP_FAILURE_RETRY(::poll(&closing, 1, static_cast<int>(std::min(mostSeconds_ * 1000, mostMilliseconds)))) == 0)
        refuse("replaying launch {} took over {} s; raise --max-seconds if that is expected", launchNumber_,
               mostSeconds_);
    if (stop.stop_requested()) throw Cancelled();
}

Answer Replay::ask(Question question, const std::stop_token& stop,
                   const std::function<void(Answer&, const fs::path&)>& useFolder) {
    launch(stop);
    const fs::path folder = folder_ / std::to_string(++questions_);
    fs::create_directory(folder);
    const std::shared_ptr<void> remover(nullptr, [&](void* /*nothing*/) {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    });
    saveQuestion(question, folder);
    awaitAnswer(folder, stop);
    Answer answer = loadAnswer(folder);
    if (const auto* const failure = std::get_if<Answer::Failure>(&answer.value)) refuse("{}", failure->reason);
    if (std::holds_alternative<Answer::NeedsAllBlocks>(answer.value)) {
        question.runsAllBlocks = true;
        return ask(std::move(question), stop, useFolder);
    }
    if (useFolder) useFolder(answer, folder);
    return answer;
}

} // namespace texelscope
