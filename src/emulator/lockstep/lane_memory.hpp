#pragma once

#include "emulator/lockstep/prefetcher.hpp"
#include "emulator/lockstep/read_window.hpp"
#include "emulator/lockstep/shared_phases.hpp"
#include "emulator/lockstep/whole_reads.hpp"
#include "emulator/os/vectors.hpp"

#include <texelscope/lockstep.h>

namespace texelscope::emulator {

/// Checks and makes the accesses of a warp in lockstep. Lanes whose bytes lie in one line are checked as one.
class LaneMemory {
public:
    using Form = texelscope_rt::LaneAccess;

    LaneMemory(Worker& worker, Warps& warps)
        : wholeReads(worker), worker_(worker), warps_(warps), shared_(worker, warps) {}

    void beginRun();
    void beginBlock() { prefetcher_.beginBlock(); }

    /// The commonest reads, made with no call. Null for any other.
    template <std::size_t Bytes>
    const std::byte* tryReadRows(const Address* addresses, LaneMasks masks, Form form, std::byte* values);
    /// Returns `values`, or the memory itself. A `Bytes` of 0 stands for any number.
    template <std::size_t Bytes>
    const std::byte* read(const Address* addresses, LaneMasks masks, Form form, std::byte* values);
    template <std::size_t Bytes> void write(const Address* addresses, LaneMasks masks, Form form, std::byte* values);
    void checkReadOfOne(Address address, std::uint32_t lanes, Form form);
    void checkAtomic(const Address* addresses, std::uint32_t lanes, Form form);

    WholeReads wholeReads;

private:
    template <std::size_t Bytes, unsigned Lanes>
    const std::byte* readRows(const Address* addresses, Form form, std::byte* values);
    // Each way is a small function of its own, whose values fit in the registers.
    template <std::size_t Bytes>
    TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* readRunsInWindow(const Address* addresses, LaneMasks masks,
                                                                       Form form, std::byte* values);
    template <std::size_t Bytes>
    TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* gatherInWindow(const Address* addresses, LaneMasks masks,
                                                                     Form form, std::byte* values);
    template <std::size_t Bytes, Use Kind, bool Updates>
    TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* accessRuns(const Address* addresses, LaneMasks masks, Form form,
                                                                 std::byte* values);
    template <std::size_t Bytes, Use Kind, bool Updates>
    TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* accessScattered(const Address* addresses, LaneMasks masks,
                                                                      Form form, std::byte* values);
    template <std::size_t Bytes>
    TEXELSCOPE_FOR_EACH_VECTOR_WIDTH static void store(const Address* addresses, LaneMasks masks, Form form,
                                                       const std::byte* values);
    template <std::size_t Bytes, Use Kind, bool Updates = false>
    const std::byte* access(const Address* addresses, LaneMasks masks, Form form, std::byte* values);

    /// Returns whether the site has a window around the address.
    bool openWindow(Address address, Form form);
    [[gnu::noinline]] void checkReadOfOneCarefully(Address address, std::uint32_t lanes, Form form);

    template <Use Kind, bool Updates = false> void check(const LineAccess& access);
    template <Use Kind, bool Updates> void checkSlowly(LineAccess access);
    /// Returns the bytes of a line that are written again with the values that they have.
    std::uint64_t repeatedBytes(const LineAccess& access);

    void beginAccess(const Address* addresses, std::uint32_t lanes, Form form);
    void checkOrderOfLanes(const Address* addresses, std::uint32_t lanes, bool isVolatile);

    Worker& worker_;
    Warps& warps_;
    SharedPhases shared_;
    LaneStores stores_; ///< of the running write
    std::array<ReadWindow, 256> windows_{};
    Prefetcher prefetcher_;
};

} // namespace texelscope::emulator
