#pragma once

#include "emulator/checks/line_history.hpp"

#include <texelscope/lockstep.h>

namespace texelscope::emulator {

class Warps;

/// Where each of a warp's lanes reads or writes. See texelscope/lockstep.h.
struct LaneAddresses {
    const Address* of = nullptr;
    std::uint32_t lanes = 0;
    std::uint32_t follows = 0;
    std::uint32_t repeats = 0;
};

/// Checks and makes the accesses of a warp in lockstep. Lanes whose bytes lie side by side are checked as one.
class LaneMemory {
public:
    LaneMemory(Worker& worker, Warps& warps) : worker_(worker), warps_(warps) {}

    void beginRun();

    /// A `Bytes` of 0 stands for any number.
    template <std::size_t Bytes> const std::byte* read(LaneAddresses addresses, texelscope_rt::LaneAccess form, std::byte* values);
    template <std::size_t Bytes> void write(LaneAddresses addresses, texelscope_rt::LaneAccess form, const std::byte* values);
    void checkReadOfOne(Address address, std::uint32_t lanes, texelscope_rt::LaneAccess form);
    void checkAtomic(const Address* addresses, std::uint32_t lanes, texelscope_rt::LaneAccess form);

private:
    /// A `__shared__` variable. Between two barriers, most are only read or only get atomics. Those accesses cannot
    /// race, and are made *blind*, with no record of their lanes.
    struct Variable {
        Range range;
        std::uint64_t blockStart = 0; ///< of the last block that used it
        std::uint64_t lastBlind = 0;
        std::uint64_t lastRecorded = 0;
        Use blindUse{};
        bool isMixed = false; ///< this kernel has other accesses between the same barriers
        std::size_t unwrittenBytes = 0;
        std::vector<std::uint64_t> written; ///< by this block, with a bit for each byte
        std::vector<LineHistory> lines;
    };

    /// Each returns addresses where the same use by any lane needs no further check. They may be none.
    template <Use Kind> Range check(const Range& range, const Lanes& lanes);
    template <Use Kind> Range checkShared(const Range& range, const Lanes& lanes);
    template <Use Kind> void checkSlowly(Range part, Address start, const Lanes& lanes);
    template <Use Kind> void record(Variable& variable, Range range, const Lanes& lanes);

    void beginAccess(const LaneAddresses& addresses, texelscope_rt::LaneAccess form);
    void checkOrderOfLanes(const Address* addresses, std::uint32_t lanes, bool isVolatile);
    void beginBlock(Variable& variable);
    [[nodiscard]] Lanes lanesFrom(unsigned first, std::size_t bytesEach, bool shareBytes) const;

    Worker& worker_;
    Warps& warps_;
    Range shared_;
    std::vector<Variable> variables_;
};

} // namespace texelscope::emulator
