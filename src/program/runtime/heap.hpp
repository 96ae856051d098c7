#pragma once

#include "program/runtime/addresses.hpp"

namespace texelscope::runtime {

// The program's own malloc and new. Blocks of like size share a stretch of addresses and lie in equal slots, so any
// address leads to its block's size with no search.

struct HeapHeader {
    std::size_t bytes; ///< 0 once it is freed
    HeapHeader* nextFree;
    Address allocatedAt; ///< 0 for a slot that was never used
    bool onDevice;
    bool freed;

    [[nodiscard]] Range data() const { return {addressOf(this + 1), bytes}; }
};

constexpr int heapStretchBits = 36;
constexpr int smallestSlotBits = 7;

inline std::size_t slotBytesAt(Address address) {
    return std::size_t{1} << (((address - heapMemory.first) >> heapStretchBits) + smallestSlotBits);
}

/// For any address in `heapMemory`.
inline HeapHeader& heapHeaderAt(Address address) { return *at<HeapHeader>(address & ~(slotBytesAt(address) - 1)); }

/// Null where the size is past all reason.
void* allocateOnHeap(std::size_t bytes, Address caller, bool zeroed);
void freeOnHeap(Address address);

} // namespace texelscope::runtime
