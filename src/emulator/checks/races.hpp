#pragma once

#include "emulator/checks/handovers.hpp"
#include "emulator/device/access.hpp"

#include <unordered_map>

namespace texelscope::emulator {

struct SharedVariable;

/// An earlier access. A time of 0 stands for none.
struct Touch {
    // As bits, so that a cell stays small.
    std::uint64_t time : 56 = 0;
    Handover handover : 2 = Handover::None; ///< set when its block ends
    bool changedNothing : 1 = false;
    bool storedUnset : 1 = false;
    Address caller : 48 = 0;
    unsigned thread : 10 = 0;
    Use use : 2 = Use::Read;
    unsigned traits : 4 = 0;

    [[nodiscard]] bool has(texelscope_rt::AccessTrait trait) const { return (traits & trait) != 0; }
};
static_assert(mostThreads <= 1 << 10 && sizeof(Touch) == 16);

/// What was last done to some bytes. Two readers are enough, since one of them differs from any writer.
struct Cell {
    Touch write;
    std::array<Touch, 2> reads;
    // Atomics do not race with each other, so these two count while `write` is one.
    Touch plainWrite;
    Touch otherAtomic; ///< of another thread

    std::array<Touch*, 5> touches() { return {&write, &reads[0], &reads[1], &plainWrite, &otherAtomic}; }
};

/// The cells of a stretch of memory. Each stands for as many bytes as the narrowest access so far.
class Cells {
public:
    [[nodiscard]] bool suit(std::size_t offset, std::size_t bytes) const {
        return std::countr_zero(offset | bytes) >= bits_;
    }
    /// Makes them suit that access.
    void split(std::size_t allBytes, std::size_t offset, std::size_t bytes);
    std::span<Cell> at(std::size_t offset, std::size_t bytes) { return {&all_[offset >> bits_], bytes >> bits_}; }
    std::span<Cell> all() { return all_; }

private:
    int bits_ = std::numeric_limits<int>::max();
    std::vector<Cell> all_;
};

/// Finds accesses of two threads to the same bytes that nothing puts in order.
class Races {
public:
    explicit Races(Worker& worker) : worker_(worker) {}

    /// `variable` is the shared one, or null for device memory.
    void touch(std::span<Cell> cells, const Access& access, const SharedVariable* variable);
    /// For an access that lies within one of the lines of device memory that the run watches.
    void touchWatched(const Access& access);
    /// A write is a race only if it changes the value, which is known once it is done.
    void settle() {
        if (!pending_.cells.empty()) [[unlikely]]
            settlePending();
    }

    void beginRun();
    void endBlock();
    [[nodiscard]] bool foundInDeviceMemory() const { return foundInDeviceMemory_; }

private:
    struct Conflict {
        Access access;
        Touch other; ///< none for a write that is only to be compared
        const SharedVariable* shared = nullptr;
        seen::Race::Reason reason{};
    };
    struct Pending {
        std::span<Cell> cells;
        Conflict conflict;
        std::array<std::byte, 16> before{};
    };
    struct WatchedLine {
        Cells cells;
        std::uint64_t lastBlockStart = 0;
    };

    [[nodiscard]] bool isUnordered(const Touch& other, bool shared) const;
    [[nodiscard]] std::optional<seen::Race::Reason> judge(const Access& access, const Touch& other, bool shared) const;
    [[nodiscard]] std::optional<Conflict> conflictIn(const Cell& cell, const Access& access,
                                                     const SharedVariable* variable) const;
    void record(Cell& cell, const Access& access, bool shared) const;
    void awaitWrite(std::span<Cell> cells, const Conflict& conflict);
    void settlePending();
    [[nodiscard]] seen::Rival rivalOf(const Touch& other) const;
    [[nodiscard]] seen::Race describe(const Conflict& conflict) const;
    void observe(const Conflict& conflict);

    Worker& worker_;
    Pending pending_;
    std::unordered_map<Address, WatchedLine> watched_;
    std::vector<WatchedLine*> linesOfBlock_;
    /// When each block that touched a watched line began.
    std::vector<std::pair<std::uint64_t, Index3>> blocks_;
    bool foundInDeviceMemory_ = false;
};

} // namespace texelscope::emulator
