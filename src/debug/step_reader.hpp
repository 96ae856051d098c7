#pragma once

// Turns a step log's events into steps. A *step* is one visit to one line; a call or a turn of a loop ends it.

#include "base/file_descriptor.hpp"
#include "debug/values.hpp"
#include "trace/step_log.hpp"

namespace texelscope {

struct Assignment {
    std::uint32_t probe = 0;
    const SourceVariable* variable = nullptr;
    std::size_t offset = 0;
    std::size_t bytes = 0;
};

/// A write of another thread of the block, or of this one.
struct BlockWrite {
    std::uint32_t thread = 0;
    std::uint32_t earlier = 0; ///< writes of that thread
    bool operator==(const BlockWrite&) const = default;
};

struct StepAccess {
    step_log::Kind kind{};
    std::uint32_t probe = 0;
    std::uint64_t address = 0;
    std::size_t bytes = 0;
    std::array<std::byte, step_log::mostAccessBytes> value{}; ///< afterwards
    std::optional<BlockWrite> writer;                         ///< of shared memory that it read

    [[nodiscard]] bool writes() const { return kind != step_log::Kind::Read; }
};

struct StepFetch : step_log::Fetch {
    std::size_t texture = 0; ///< among the thread's

    [[nodiscard]] Point point() const { return pointOf(function, {.words = words}); }
};

struct Step {
    /// A step with more of one of these, as in a library's loop, lists only the first.
    static constexpr std::size_t mostListed = 4096;

    std::uint64_t number = 0;
    std::uint32_t probe = 0; ///< the first at its line
    std::vector<Assignment> assignments;
    std::vector<StepAccess> accesses;
    std::vector<StepFetch> fetches;
    bool hasBarrier = false;
    bool hasFinding = false;
};

struct LocalVariable {
    const SourceVariable* variable = nullptr;
    Bytes bytes;
    Bytes isSet;

    [[nodiscard]] Value value() const { return {variable->name, variable->type, bytes, isSet}; }
};

struct RunningLoop {
    std::uint32_t probe = 0; ///< at its head
    std::uint64_t firstStep = 0;
    std::uint64_t turn = 0;
};

/// One call of a function.
struct Frame {
    std::uint32_t entry = 0;      ///< its first probe
    std::uint32_t probe = 0;      ///< its last
    std::uint32_t lineNumber = 0; ///< of its last step; 0 if the next line starts a step anyway
    std::vector<LocalVariable> variables;
    std::vector<RunningLoop> loops;

    [[nodiscard]] const LocalVariable* find(const SourceVariable* variable) const;
};

/// What a probe told last.
struct LastValue {
    std::uint32_t probe = 0;
    std::uint64_t step = 0;
    std::uint64_t place = 0; ///< in its variable, or for a write the address
    std::uint64_t bits = 0;
    std::uint64_t count = 0; ///< of its events so far
};

/// A thread as one step leaves it.
struct ThreadState {
    Step step;
    std::vector<Frame> frames;         ///< the kernel's is the first
    std::vector<LastValue> lastValues; ///< by the numbers that `ProbeOrder` gives
    std::uint64_t stepCount = 0;       ///< with this one
    std::uint64_t barriers = 0;
    std::uint64_t writes = 0;
    std::uint64_t lastFetchStep = 0;
    std::map<std::size_t, std::uint64_t> sharedAt; ///< for each array: where the log has it as of the last barrier
    bool leftLoopAtTest = false;                   ///< just before this step
    std::uint64_t position = 0;                    ///< in the log's words
};

/// A step log, which is read a little at a time.
class StepLog {
public:
    /// The file may be removed afterwards.
    explicit StepLog(const std::filesystem::path& file);

    /// Returns how many words it gave.
    std::size_t read(std::uint64_t position, std::span<std::uint64_t> words) const;

private:
    FileDescriptor file_;
};

/// Numbers the probes in the order that a thread first passes them, since it passes few of a program's.
class ProbeOrder {
public:
    explicit ProbeOrder(std::size_t probes) : numbers_(probes, unknown) {}

    [[nodiscard]] std::optional<std::size_t> find(std::uint32_t probe) const {
        return numbers_.at(probe) != unknown ? std::optional<std::size_t>(numbers_[probe]) : std::nullopt;
    }
    /// Once one reader has been through the whole log, this changes nothing.
    std::size_t numberOf(std::uint32_t probe) {
        if (numbers_.at(probe) == unknown) numbers_[probe] = count_++;
        return numbers_[probe];
    }

private:
    static constexpr std::uint32_t unknown = ~0U;

    std::vector<std::uint32_t> numbers_;
    std::uint32_t count_ = 0;
};

/// Walks forwards from a state. All that it is given must outlive it.
class StepReader {
public:
    StepReader(const StepLog& log, const SourceProbes& probes, ProbeOrder& order, ThreadState from = {})
        : log_(log), probes_(probes), order_(order), state_(std::move(from)) {}

    /// Returns false past the last step, after which the state means little.
    bool advance();
    [[nodiscard]] const ThreadState& state() const { return state_; }

private:
    /// Empty at the log's end.
    std::span<const std::uint64_t> wordsAt(std::uint64_t position, std::size_t count);
    [[nodiscard]] bool endsStep(const step_log::Head& head) const;
    void apply(const step_log::Head& head, std::span<const std::uint64_t> words);
    void open();
    LastValue& count(std::uint32_t probe);
    void assign(std::uint32_t probe, std::size_t offset, std::span<const std::byte> bytes);
    void addAccess(const step_log::Head& head, std::span<const std::uint64_t> words);

    const StepLog& log_;
    const SourceProbes& probes_;
    ProbeOrder& order_;
    ThreadState state_;
    bool isOpen_ = false; ///< the state's step has begun
    std::vector<std::uint64_t> window_;
    std::uint64_t windowStart_ = 0;
};

} // namespace texelscope
