#pragma once

#include "emulator/device/access.hpp"
#include "emulator/device/scheduler.hpp"

#include <unordered_map>

namespace texelscope::emulator {

/// An earlier access. A time of 0 stands for none.
struct Touch {
    std::uint64_t time = 0;
    // As bits, so that a cell stays small.
    Address caller : 48 = 0;
    unsigned thread : 10 = 0;
    Use use : 2 = Use::Read;
    bool changedNothing : 1 = false;
};

static_assert(mostThreads <= 1 << 10 && sizeof(Touch) == 16);

/// What was last done to some bytes. Two readers are enough, since one of them differs from any writer.
struct Cell {
    Touch write;
    std::array<Touch, 2> reads;
};

/// Finds accesses of two threads to the same bytes that nothing puts in order.
class Races {
public:
    explicit Races(Worker& worker) : worker_(worker) {}

    /// `variable` is the shared one, or null for global memory.
    void touch(std::span<Cell> cells, const Access& access, const SeenMemory* variable);

    /// A write is a race only if it changes the value, which is known once it is done.
    void settle() {
        if (!pending_.cells.empty()) [[unlikely]]
            settlePending();
    }

    // Global memory is too large to follow whole, so only a launch's first blocks are.
    void beginProbe();
    void probe(const Access& access);
    /// Returns whether it saw a race, harmless or not.
    bool endProbe();
    [[nodiscard]] std::size_t probedAccesses() const { return probed_; }

    /// Fences and locks order accesses in ways that are not followed, so a launch that has them is not blamed.
    bool fenced = false;

private:
    struct Conflict {
        Access access;
        Touch other;
        const SeenMemory* shared = nullptr;
        bool losesUpdate = false;
    };
    struct Pending {
        std::span<Cell> cells;
        Conflict conflict;
        std::array<std::byte, 16> before{};
    };

    [[nodiscard]] bool isUnordered(const Touch& other, bool shared) const;
    [[nodiscard]] const Touch* rivalIn(const Cell& cell, const Access& access, bool shared) const;
    void record(Cell& cell, const Access& access) const;
    void settlePending();
    void observe(const Conflict& conflict);

    Worker& worker_;
    Pending pending_;
    std::unordered_map<Address, Cell> global_;
    std::size_t probed_ = 0;
    bool sawGlobalRace_ = false;
};

} // namespace texelscope::emulator
