#pragma once

#include "debug/replay.hpp"

namespace texelscope {

/// One number of a variable, as a thread has it at one step.
struct VariablePick {
    std::string name; ///< its path, such as "p.x"
    const SourceVariable* variable = nullptr;
    const SourceType* type = nullptr;
    std::size_t offset = 0;
    std::uint32_t trigger = 0; ///< each thread is looked at as it passes this probe
    std::uint64_t nth = 0;     ///< for the time after so many
    SourceLine line;
    bool operator==(const VariablePick&) const = default;
};

/// `number` must be a part of that variable, in that frame.
VariablePick pickAt(const ThreadRun& run, const ThreadState& state, std::size_t frame, const SourceVariable& variable,
                    const Value& number);

/// Answers questions about one run of a program, by running it again. No such run changes a file, unless the options
/// allow it. Any thread may call it. Each question throws Cancelled once it is asked to stop, and UserError where it
/// has no answer.
class Debugger {
public:
    /// `first` is the run, whose `options` these are. It may hold nothing but the sources.
    Debugger(CheckOptions options, std::shared_ptr<const CheckResult> first,
             std::shared_ptr<const ProbedProgram> program = nullptr);

    std::shared_ptr<const ReplayedLaunch> launch(std::uint32_t number, const std::stop_token& stop = {});

    Snapshot memory(BufferId buffer, Moment moment, const std::stop_token& stop = {});
    /// The writes of one launch, and all that came up to a moment.
    History writersIn(std::uint32_t launch, const BufferPart& part, const std::stop_token& stop = {});
    History history(const BufferPart& part, Moment end, const std::stop_token& stop = {});
    /// Those that have so many numbers.
    std::vector<HostArray> hostArrays(std::size_t scalars, const std::stop_token& stop = {});

    /// `position` is its place in the whole grid.
    std::shared_ptr<const ThreadRun> thread(std::uint32_t launch, const Extent& position,
                                            const std::stop_token& stop = {});
    /// For all the launch's threads, or for one block's.
    ThreadValues variable(std::uint32_t launch, const VariablePick& pick, std::optional<std::uint64_t> block,
                          const std::stop_token& stop = {});
    Buffer texels(std::uint32_t launch, std::uint64_t handle, const std::stop_token& stop = {});
    /// `site` is one of the first run's.
    question::Fetches::Answer fetches(std::uint32_t launch, const TracedSite& site, std::uint64_t nth,
                                      const std::stop_token& stop = {});

    /// Gives back the memory of the runs that are paused. The next question starts one again.
    void endReplays();
    /// Whether a replay has been seen to compute other values than the first run.
    [[nodiscard]] bool differs() const { return differs_; }

private:
    std::shared_ptr<const ProbedProgram> program(const std::stop_token& stop);
    std::shared_ptr<Replay> replayAt(std::uint32_t launch, const std::stop_token& stop);
    /// A whole run, or one that ends as the request says.
    RunDetail runAgain(ReplayRequest request, const std::stop_token& stop);
    template <class About>
    About::Answer ask(std::uint32_t launch, About about, const std::stop_token& stop,
                      const std::function<void(Answer&, const std::filesystem::path&)>& useFolder = {});
    void compareFingerprint(std::uint32_t launch, std::size_t replayed);

    CheckOptions options_;
    std::shared_ptr<const CheckResult> first_;
    std::atomic<bool> differs_ = false;
    std::timed_mutex buildLock_;
    std::shared_ptr<const ProbedProgram> program_;
    std::mutex replaysLock_;
    std::vector<std::shared_ptr<Replay>> replays_; ///< the one used last comes last
};

/// Whether a run has kept it, so that it needs no replay.
const Snapshot* keptSnapshot(const RunDetail& detail, BufferId buffer, Moment moment);
/// The last launch up to this one that wrote to the buffer; 0 if there is none.
std::uint32_t lastWriterOf(const BufferFacts& buffer, std::uint32_t launch);

} // namespace texelscope
