#pragma once

#include "program/runtime/scheduler.hpp"

#include <unordered_map>

namespace texelscope::runtime {

enum class Use : std::uint8_t { Read, Write, Atomic, Fetch };

struct Access {
    Address address = 0;
    std::size_t bytes = 0;
    Use use = Use::Read;
    Address caller = 0;

    [[nodiscard]] bool reads() const { return use != Use::Write; }
    [[nodiscard]] bool writes() const { return use == Use::Write || use == Use::Atomic; }
};

/// An earlier access. A time of 0 stands for none.
struct Touch {
    std::uint64_t time = 0;
    std::uint32_t caller = 0; ///< programs are linked at low addresses
    std::uint16_t thread = 0;
    Use use = Use::Read;
    bool changedNothing = false;
};

/// What was last done to some bytes. Two readers are enough, since one of them differs from any writer.
struct Cell {
    Touch write;
    std::array<Touch, 2> reads;
};

/// Finds accesses of two threads to the same bytes that nothing puts in order.
class Races {
public:
    explicit Races(Worker& worker) : worker_(worker) {}

    /// `name` is that of a shared variable, or null for global memory.
    void touch(std::span<Cell> cells, const Access& access, const char* name);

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
        const char* name = nullptr;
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
    void report(const Conflict& conflict);

    Worker& worker_;
    Pending pending_;
    std::unordered_map<Address, Cell> global_;
    std::size_t probed_ = 0;
    bool sawGlobalRace_ = false;
};

} // namespace texelscope::runtime
