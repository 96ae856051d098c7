#pragma once

#include "emulator/os/modules.hpp"
#include "trace/facts/memory.hpp"

#include <set>

namespace texelscope::emulator {

// The program's own malloc and new. Blocks of like size share a stretch of addresses and lie in equal slots, so any
// address leads to its block's size with no search.

class Device;

struct HeapHeader {
    std::size_t bytes; ///< 0 once it is freed
    HeapHeader* nextFree;
    Address allocatedAt; ///< 0 for a slot that was never used
    bool onDevice;
    bool freed;

    [[nodiscard]] Range data() const { return {addressOf(this + 1), bytes}; }
    [[nodiscard]] SeenMemory seen(const Modules& modules) const;
};

constexpr int heapStretchBits = regionBits - 4;
constexpr int smallestSlotBits = 7;

inline std::size_t slotBytesAt(Address address) {
    return std::size_t{1} << (((address - heapMemory.first) >> heapStretchBits) + smallestSlotBits);
}

/// For any address in `heapMemory`.
inline HeapHeader& heapHeaderAt(Address address) { return *at<HeapHeader>(address & ~(slotBytesAt(address) - 1)); }

/// Counts one that the host's code may name, and returns the new count.
std::size_t countAllocation();

class Heap {
public:
    explicit Heap(Device& device) : device_(device) {}

    /// Null where the size is past all reason.
    void* allocate(std::size_t bytes, Address caller, bool zeroed);
    /// Also null where the kernels' heap is full.
    void* allocateInKernel(std::size_t bytes, Address caller);
    void free(Address address);

    // Each run of a launch ends with one of these, which undoes or keeps its threads' allocations and frees.
    void takeBackLaunch();
    void keepLaunch();

    /// From then on, the size of the kernels' heap is fixed.
    [[nodiscard]] bool wasUsedByKernels() const { return wasUsedByKernels_; }
    void reset();

private:
    struct Stretch {
        std::size_t usedBytes = 0;
        HeapHeader* firstFree = nullptr;
    };

    HeapHeader* takeSlot(std::size_t index);
    void returnSlot(HeapHeader& header);

    Device& device_;
    std::atomic<std::size_t> kernelBytes_ = 0;
    bool wasUsedByKernels_ = false;
    std::set<Address> madeInRun_;
    /// Older blocks that it has freed, with their sizes. They keep their slots and contents until it is kept.
    std::vector<Range> freedInRun_;
    std::mutex lock_;
    std::array<Stretch, heapStretchBits - smallestSlotBits> stretches_;
};

} // namespace texelscope::emulator
