#pragma once

#include "emulator/checks/line_history.hpp"
#include "emulator/lockstep/prefetcher.hpp"
#include "emulator/lockstep/whole_reads.hpp"
#include "emulator/os/vectors.hpp"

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
    LaneMemory(Worker& worker, Warps& warps) : wholeReads(worker), worker_(worker), warps_(warps) {}

    void beginRun();
    void beginBlock() { prefetcher_.beginBlock(); }

    /// A `Bytes` of 0 stands for any number.
    template <std::size_t Bytes>
    const std::byte* read(LaneAddresses addresses, texelscope_rt::LaneAccess form, std::byte* values);
    template <std::size_t Bytes>
    void write(LaneAddresses addresses, texelscope_rt::LaneAccess form, const std::byte* values);
    void checkReadOfOne(Address address, std::uint32_t lanes, texelscope_rt::LaneAccess form);
    void checkAtomic(const Address* addresses, std::uint32_t lanes, texelscope_rt::LaneAccess form);

    WholeReads wholeReads;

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

    /// Where one place in the code can read with no more than a look at the bounds.
    struct Window {
        Range range;
        std::uint64_t lastBarrier = 0;          ///< it closes at any later one
        const std::uint64_t* written = nullptr; ///< a variable's, where that must be looked at too
        bool isShared = false;
        Range closed; ///< a buffer that has no window

        [[nodiscard]] bool admits(const Range& bytes) const;
    };

    template <std::size_t Bytes>
    TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* readCarefully(LaneAddresses addresses,
                                                                    texelscope_rt::LaneAccess form, std::byte* values);
    [[gnu::noinline]] void checkReadOfOneCarefully(Address address, std::uint32_t lanes,
                                                   texelscope_rt::LaneAccess form);
    void checkRead(const Range& range, const Lanes& lanes, texelscope_rt::LaneAccess form);
    /// Returns the variable if that access was blind.
    template <Use Kind> const Variable* checkShared(const Range& range, const Lanes& lanes);
    template <Use Kind> void checkOther(const Range& range, const Lanes& lanes);
    template <Use Kind> void checkSlowly(Range part, Address start, const Lanes& lanes);
    template <Use Kind> void record(Variable& variable, Range range, const Lanes& lanes);

    void beginAccess(const LaneAddresses& addresses, texelscope_rt::LaneAccess form);
    void checkOrderOfLanes(const Address* addresses, std::uint32_t lanes, bool isVolatile);
    void beginUse(Variable& variable);
    [[nodiscard]] Lanes lanesFrom(unsigned first, std::size_t bytesEach, bool shareBytes) const;

    Worker& worker_;
    Warps& warps_;
    Range shared_;
    std::vector<Variable> variables_;
    std::array<Window, 256> windows_{};
    Prefetcher prefetcher_;
};

} // namespace texelscope::emulator
