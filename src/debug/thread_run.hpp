#pragma once

#include "debug/step_reader.hpp"
#include "trace/questions.hpp"

#include <stop_token>

namespace texelscope {

/// A launch that has been replayed.
struct ReplayedLaunch {
    ReplayedLaunch(PausedLaunch paused, const Sources& sources)
        : facts(std::move(paused)), probes(facts.probeTables, sources) {}

    /// Null where the address is in none.
    [[nodiscard]] const BufferFacts* bufferHolding(std::uint64_t address) const;

    PausedLaunch facts;
    SourceProbes probes;
};

/// One of a thread's fetches, and when it made it.
struct PathFetch {
    std::uint64_t step = 0;
    StepFetch fetch;
};

/// All that one thread did. However long it is, only a few of its states are in memory, and any other is found from the
/// nearest. Any thread may use it.
class ThreadRun {
public:
    using Test = std::function<bool(const ThreadState&)>;

    ThreadRun(std::shared_ptr<const ReplayedLaunch> launch, const Extent& position, question::Steps::Answer answer,
              const std::filesystem::path& logFile, const std::stop_token& stop = {});

    [[nodiscard]] const ReplayedLaunch& launch() const { return *launch_; }
    [[nodiscard]] const std::shared_ptr<const ReplayedLaunch>& sharedLaunch() const { return launch_; }
    [[nodiscard]] const SourceProbes& probes() const { return launch_->probes; }
    [[nodiscard]] const Extent& position() const { return position_; }
    [[nodiscard]] const question::Steps::Answer& facts() const { return facts_; }
    [[nodiscard]] std::uint64_t stepCount() const { return stepCount_; }
    [[nodiscard]] std::uint64_t fetchCount() const { return fetchCount_; }
    /// An even share of its fetches, or all if they are few.
    [[nodiscard]] const std::vector<PathFetch>& path() const { return path_; }
    /// The step at which it first held a NaN.
    [[nodiscard]] std::optional<std::uint64_t> firstNan() const { return firstNan_; }

    [[nodiscard]] const ThreadState& start() const { return kept_.at(0); }
    /// The reader is at that step, which must exist.
    [[nodiscard]] StepReader readerAt(std::uint64_t step) const;
    [[nodiscard]] ThreadState stateAt(std::uint64_t step) const { return readerAt(step).state(); }
    /// The first from `first` on, and the last before `end`, that passes the test.
    [[nodiscard]] std::optional<std::uint64_t> findFrom(std::uint64_t first, const Test& test) const;
    [[nodiscard]] std::optional<std::uint64_t> findBefore(std::uint64_t end, const Test& test) const;

    [[nodiscard]] const SourceLine& lineOf(const ThreadState& state) const { return probes()[state.step.probe].line; }
    /// How often the thread has passed a probe by then.
    [[nodiscard]] std::uint64_t passesOf(const ThreadState& state, std::uint32_t probe) const;
    /// One of `facts().shared`, as of the last barrier. Empty if the block had not used it.
    [[nodiscard]] Buffer sharedMemory(const ThreadState& state, std::size_t array) const;

private:
    void keep(const ThreadState& state);
    void addToPath(const ThreadState& state);

    std::shared_ptr<const ReplayedLaunch> launch_;
    Extent position_;
    question::Steps::Answer facts_;
    StepLog log_;
    mutable ProbeOrder order_; ///< complete once this is made
    std::vector<ThreadState> kept_;
    std::uint64_t stepsBetweenKept_ = 256;
    std::uint64_t stepCount_ = 0;
    std::uint64_t fetchCount_ = 0;
    std::uint64_t fetchesBetweenKept_ = 1;
    std::vector<PathFetch> path_;
    std::optional<std::uint64_t> firstNan_;
};

/// The variables of a frame that are in scope there.
std::vector<const LocalVariable*> variablesIn(const ThreadRun& run, const ThreadState& state, std::size_t frame);

struct VariableNumber {
    const SourceVariable* variable = nullptr;
    Value number; ///< it points into the state
};
/// Among those of the innermost call, by a path such as "p.x".
std::optional<VariableNumber> numberCalled(const ThreadRun& run, const ThreadState& state, std::string_view path);

} // namespace texelscope
