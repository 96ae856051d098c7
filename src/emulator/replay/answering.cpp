#include "emulator/replay/answering.hpp"

#include "base/error.hpp"
#include "base/local_socket.hpp"
#include "emulator/device/device.hpp"
#include "emulator/os/signals.hpp"
#include "emulator/replay/step_writer.hpp"
#include "emulator/replay/thread_picture.hpp"
#include "emulator/replay/write_history.hpp"

#include <thread>

namespace texelscope::emulator {

namespace {

namespace fs = std::filesystem;

/// One question, in a process of its own.
class Answering {
public:
    Answering(Device& device, RunningLaunch& launch, LockstepRecord& record, const WriterMap& writers,
              const FileDescriptor& asker, fs::path folder)
        : device_(device), launch_(launch), record_(record), writers_(writers), asker_(asker),
          folder_(std::move(folder)) {}

    [[noreturn]] void answer() {
        try {
            const Question asked = loadQuestion(folder_);
            runsAllBlocks_ = asked.runsAllBlocks;
            std::thread([this, seconds = asked.stallSeconds] { watchForStall(seconds); }).detach();
            device_.onStop = [this] { end({Answer::Failure{"the launch ends the program"}}); };
            std::visit([&](const auto& about) { answer(about); }, asked.about);
        } catch (const std::exception& error) {
            end({Answer::Failure{error.what()}});
        }
        std::terminate();
    }

private:
    [[noreturn]] void end(const Answer& given) const {
        try {
            saveAnswer(given, folder_);
        } catch (const std::exception& error) {
            saveAnswer({Answer::Failure{error.what()}}, folder_);
        }
        // Giving the memory back takes a while, and the answer need not wait for it.
        shutDown(asker_);
        ::_exit(0);
    }

    /// Time in which the process waits for a core does not count.
    void watchForStall(double limit) const {
        constexpr std::chrono::duration<double> pause(0.05);
        const auto started = [&] { return std::atomic_ref(device_.progress.blocksStarted).load(); };
        const auto workedSeconds = [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; };
        for (double stalled = 0; stalled < limit + 1;) {
            const std::pair before(started(), workedSeconds());
            std::this_thread::sleep_for(pause);
            const bool goesOn = !isRunning_ || started() != before.first;
            stalled = goesOn ? 0 : stalled + std::min(workedSeconds() - before.second, pause.count());
            if (StepWriter* const writer = stepWriter_; writer != nullptr && stalled >= limit) writer->cutShort();
        }
        end({Answer::Failure{"a block of the launch does not end; raise --max-stall if it only takes long"}});
    }

    RunTouches runAll(Listener* listener) {
        device_.listener = listener;
        isRunning_ = true;
        RunTouches touches = device_.launcher.run(launch_, record_);
        isRunning_ = false;
        return touches;
    }

    /// It runs a thread at a time.
    void runBlock(Listener& listener, std::uint64_t block) {
        if (block >= launch_.blocks()) refuse("the launch has no such block");
        launch_.blocksForThreads = {block};
        if (runsAllBlocks_) {
            runAll(&listener);
            return;
        }
        device_.listener = &listener;
        if (block != 0) launch_.onAwaitingTurn = [this] { end({Answer::NeedsAllBlocks()}); };
        isRunning_ = true;
        device_.launcher.runBlockAlone(launch_, block);
        isRunning_ = false;
    }

    void answer(const question::Memory& asked) {
        if (device_.buffers.rangeOf(asked.buffer).bytes == 0) refuse("that buffer does not exist during this launch");
        const RunTouches touches = asked.isAfter ? runAll(nullptr) : RunTouches();
        const Buffer marks = device_.buffers.marksOf(asked.buffer, touches);
        end({Snapshot{launch_.number, asked.buffer, viewOf(device_.buffers.rangeOf(asked.buffer)), marks}});
    }

    void answer(const question::Writers& asked) {
        const bool isMapped = writers_.isComplete();
        const WriterMap::Writers known =
            writers_.of({device_.buffers.rangeOf(asked.part.buffer).first + asked.part.offset, asked.part.bytes});
        WriteHistory history(device_, asked.part, isMapped ? nullptr : &writers_);
        history.beginLaunch();
        question::Writers::Answer found;
        if (!isMapped || known.areSeveral) {
            runAll(&history);
            found.fingerprint = device_.detail.fingerprint();
            writers_.markComplete();
        } else if (known.block) {
            runBlock(history, *known.block);
        }
        history.endLaunch(launch_);
        found.history = history.finish();
        end({found});
    }

    void answer(const question::Steps& asked) {
        StepWriter writer(device_, asked.thread, folder_ / stepLogName, [&] { device_.onStop(); });
        device_.onStop = [&] { end({writer.finish(true)}); };
        stepWriter_ = &writer;
        runBlock(writer, asked.thread.block);
        end({writer.finish(false)});
    }

    void answer(const question::Variable& asked) {
        VariableListener listener(device_, launch_.traced(), asked);
        if (listener.needsThreads()) record_.launchesToSkip = 1;
        if (asked.block) runBlock(listener, *asked.block);
        else runAll(&listener);
        end({listener.values()});
    }

    void answer(const question::Texels& asked) {
        const TextureObject* const texture = device_.textures.find(asked.handle);
        if (texture == nullptr || !texture->hasMemory()) refuse("that texture has no memory");
        end({packedCopy(rowsOf(*texture))});
    }

    void answer(const question::Fetches& asked) {
        FetchListener listener(device_, launch_.traced(), asked);
        runAll(&listener);
        end({listener.finish()});
    }

    Device& device_;
    RunningLaunch& launch_;
    LockstepRecord& record_;
    const WriterMap& writers_;
    const FileDescriptor& asker_;
    fs::path folder_;
    bool runsAllBlocks_ = false;
    std::atomic<bool> isRunning_ = false; ///< the launch
    std::atomic<StepWriter*> stepWriter_ = nullptr;
};

PausedLaunch describe(Device& device, const RunningLaunch& launch) {
    PausedLaunch paused{.launch = launch.traced(),
                        .buffers = device.buffers.liveFacts(),
                        .probeTables = device.probes.tables,
                        .fingerprint = device.detail.fingerprint()};
    for (const auto& [parameter, pointer] : launch.pointerArguments())
        paused.pointers.push_back(
            {parameter->name, pointer, parameter->type.pointers > 1 ? sizeof(Address) : parameter->type.facts.bytes});
    return paused;
}

} // namespace

void answerQuestions(Device& device, RunningLaunch& launch, LockstepRecord& record) {
    const fs::path& folder = device.options.folder;
    // A fork has only the thread that made it.
    device.workers.endHelpers();
    const PausedLaunch paused = describe(device, launch);
    std::vector<Range> ranges;
    ranges.reserve(paused.buffers.size());
    for (const BufferFacts& buffer : paused.buffers) ranges.push_back({buffer.address, buffer.bytes});
    const WriterMap writers(std::move(ranges));
    savePausedLaunch(paused, folder);
    const FileDescriptor questions = listenAt(folder / questionSocketName);
    std::signal(SIGCHLD, SIG_IGN);
    std::signal(SIGTERM, SIG_DFL);
    std::signal(SIGINT, SIG_DFL);
    device.progress.isPaused = true;
    while (true) {
        const FileDescriptor asker = acceptFrom(questions);
        if (!asker.isOpen() || ::fork() != 0) continue;
        dieWithParent();
        const std::string name = receiveMessage(asker);
        std::thread([&] {
            receiveMessage(asker);
            ::_exit(0);
        }).detach();
        Answering(device, launch, record, writers, asker, folder / name).answer();
    }
}

} // namespace texelscope::emulator
