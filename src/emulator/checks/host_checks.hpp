#pragma once

#include "emulator/device/access.hpp"
#include "emulator/device/filled.hpp"
#include "emulator/device/heap.hpp"
#include "emulator/device/memory.hpp"
#include "trace/observation.hpp"

#include <deque>
#include <functional>
#include <set>

namespace texelscope::emulator {

/// Checks the accesses of the host's own code.
class HostChecks {
public:
    explicit HostChecks(Device& device) : device_(device) {}

    /// Before the access happens. It returns only if the access can do no harm.
    [[gnu::always_inline]] void check(Address address, std::size_t bytes, bool writes, Address caller) {
        const bool leavesBlock = heapMemory.contains(address) && !heapHeaderAt(address).data().holds(address, bytes);
        const bool badForHost =
            cudaMemory.contains(address) && (deviceMemory.contains(address) || !isMapped(address + bytes - 1));
        if (leavesBlock || badForHost || unfilledSpan_.contains(address) || variablesSpan_.contains(address))
            [[unlikely]]
            checkSlowly(address, bytes, writes, caller);
    }

    /// Addresses around this one for which `check` finds nothing, until memory is freed or CUDA is called.
    Range freeAround(Address address);

    /// A loop comes to one place again and again, and finding its callers is slow.
    void observeOnce(Address caller, const std::function<Fact()>& describe);

    void addDeviceVariable(const Range& range);

    /// The running call has copied device memory here. Bytes of it that nothing filled matter only if the host uses
    /// them.
    void followUnfilled(const Range& onHost, Address onDevice, const Block& block);
    void forgetUnfilled(const Range& range);

private:
    /// One copy's bytes that nothing filled, from the first of them on.
    struct UnfilledCopy {
        std::uint64_t step = 0;
        Range range;
        std::vector<PageBits> unfilled; ///< from the page of its first byte on
        seen::UnfilledOnHost fact;

        PageBits& bitsAt(Address address) { return unfilled[(address - pageOf(range.first)) / pageBytes]; }
        void mark(const Range& bytes, bool isUnfilled);
        /// Within the address's page.
        Range filledAround(Address address);
    };

    /// A block that the host may use counts as filled from the start, to its last byte.
    static bool isMapped(Address address) { return mappedMemory.contains(address) && filled::has(address); }

    [[gnu::noinline]] void checkSlowly(Address address, std::size_t bytes, bool writes, Address caller);
    void checkCudaMemory(const Access& access);
    void checkHeap(const Access& access);
    void checkVariable(const Access& access);
    void checkUnfilled(const Access& access);
    void spanCopies();

    // These span all that the slow check looks for outside CUDA's memory, so that most accesses never get there.
    Range unfilledSpan_;
    Range variablesSpan_;

    Device& device_;
    std::deque<UnfilledCopy> copies_;
    std::set<Address> observedCallers_;
};

} // namespace texelscope::emulator
