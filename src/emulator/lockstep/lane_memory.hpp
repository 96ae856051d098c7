#pragma once

#include "emulator/lockstep/prefetcher.hpp"
#include "emulator/lockstep/shared_phases.hpp"
#include "emulator/lockstep/whole_reads.hpp"
#include "emulator/os/vectors.hpp"

#include <texelscope/lockstep.h>

namespace texelscope::emulator {

/// Checks and makes the accesses of a warp in lockstep. Lanes whose bytes lie in one line are checked as one.
class LaneMemory {
public:
    LaneMemory(Worker& worker, Warps& warps)
        : wholeReads(worker), worker_(worker), warps_(warps), shared_(worker, warps) {}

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
    /// Where one place in the code can read with no more than a look at the bounds.
    struct Window {
        Range range;
        std::uint64_t lastBarrier = 0;          ///< it closes at any later one
        const std::uint64_t* written = nullptr; ///< a variable's, where that must be looked at too
        bool isShared = false;
        Range closed; ///< a buffer that has no window

        [[nodiscard]] bool admits(const Range& bytes) const;
        [[nodiscard]] bool admitsEach(const LaneAddresses& addresses, std::size_t bytes, Address alignmentMask) const;
    };

    /// Null if the site's window does not admit them all.
    template <std::size_t Bytes>
    const std::byte* readInWindow(LaneAddresses addresses, texelscope_rt::LaneAccess form, std::byte* values);
    template <std::size_t Bytes>
    TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* readCarefully(LaneAddresses addresses,
                                                                    texelscope_rt::LaneAccess form, std::byte* values);
    [[gnu::noinline]] void checkReadOfOneCarefully(Address address, std::uint32_t lanes,
                                                   texelscope_rt::LaneAccess form);
    /// Returns whether the site has a window around the address.
    bool openWindow(Address address, texelscope_rt::LaneAccess form);

    template <Use Kind> void check(const LineAccess& access, const LaneStores& stores);
    template <Use Kind> void check(const LanesInLine& lanes, texelscope_rt::LaneAccess form, const LaneStores& stores);
    template <Use Kind>
    void check(const LaneRun& run, std::size_t bytes, texelscope_rt::LaneAccess form, const LaneStores& stores);
    template <Use Kind> void checkSlowly(LineAccess access, const LaneStores& stores);
    /// Returns the bytes of a line that are written again with the values that they have.
    std::uint64_t repeatedBytes(const LineAccess& access, const LaneStores& stores);

    void beginAccess(const LaneAddresses& addresses, texelscope_rt::LaneAccess form);
    void checkOrderOfLanes(const Address* addresses, std::uint32_t lanes, bool isVolatile);

    Worker& worker_;
    Warps& warps_;
    SharedPhases shared_;
    std::array<Window, 256> windows_{};
    Prefetcher prefetcher_;
};

} // namespace texelscope::emulator
