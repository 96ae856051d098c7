#pragma once

#include "program/runtime/blocks.hpp"
#include "program/runtime/heap.hpp"

namespace texelscope::runtime {

/// These span all that the slow check looks for outside CUDA's memory, so that most accesses never get there.
inline Range unfilledOnHost;
inline Range deviceVariables;

void checkHostAccessSlowly(Address address, std::size_t bytes, bool writes, Address caller);

[[gnu::always_inline]] inline void checkHostAccess(Address address, std::size_t bytes, bool writes, Address caller) {
    const bool leavesBlock = heapMemory.contains(address) && !heapHeaderAt(address).data().holds(address, bytes);
    const bool badForHost =
        cudaMemory.contains(address) && (deviceMemory.contains(address) || *shadow::of(address + bytes - 1) == 0);
    if (leavesBlock || badForHost || unfilledOnHost.contains(address) || deviceVariables.contains(address)) [[unlikely]]
        checkHostAccessSlowly(address, bytes, writes, caller);
}

void watchDeviceVariable(const Range& range);

/// The running call has copied device memory here. Bytes of it that nothing filled matter only if the host uses them.
void watchUnfilled(const Range& onHost, Address onDevice, const Block& block);
void forgetUnfilled(const Range& range);

/// "3 bytes past the end of", "4 bytes before the start of".
std::string distanceOutside(const Range& range, Address address);

} // namespace texelscope::runtime
