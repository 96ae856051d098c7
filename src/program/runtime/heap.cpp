#include "program/runtime/heap.hpp"

#include "program/runtime/ending.hpp"
#include "program/runtime/host_checks.hpp"
#include "program/runtime/worker.hpp"

#include <csignal>

namespace texelscope::runtime {

namespace {

/// Room for a small overrun to be reported and do no harm.
constexpr std::size_t slackBytes = 64;
/// From this size on, a freed slot gives its pages back.
constexpr std::size_t largeSlot = 1 << 18;

struct Stretch {
    std::size_t usedBytes = 0;
    HeapHeader* firstFree = nullptr;
};

std::mutex heapLock;
std::array<Stretch, heapStretchBits - smallestSlotBits> stretches;

HeapHeader* takeSlot(std::size_t index) {
    const std::scoped_lock lock(heapLock);
    Stretch& stretch = stretches[index];
    if (stretch.firstFree != nullptr) return std::exchange(stretch.firstFree, stretch.firstFree->nextFree);
    if (stretch.usedBytes >> heapStretchBits != 0) return nullptr;
    const Address slot = heapMemory.first + (index << heapStretchBits) + stretch.usedBytes;
    stretch.usedBytes += slotBytesAt(slot);
    return at<HeapHeader>(slot);
}

} // namespace

void* allocateOnHeap(std::size_t bytes, Address caller, bool zeroed) {
    if (bytes >> (heapStretchBits - 2) != 0) return nullptr;
    const auto index =
        static_cast<std::size_t>(std::bit_width((bytes + sizeof(HeapHeader) + slackBytes - 1) >> smallestSlotBits));
    HeapHeader* const header = takeSlot(index);
    if (header == nullptr) return nullptr;
    if (zeroed && header->freed) std::memset(at(header->data().first), 0, std::min(bytes, largeSlot));
    *header = {bytes, nullptr, caller, runningWorker != nullptr, false};
    return header + 1;
}

void freeOnHeap(Address address) {
    HeapHeader& header = heapHeaderAt(address);
    if (header.freed || address != header.data().first || header.allocatedAt == 0) {
        endWith({.id = FindingId::ProgramCrashed,
                 .place = here(),
                 .message = header.freed
                                ? "this frees a block that was freed before, which ends a program"
                                : "this frees a pointer that is not the start of a block, which ends a program",
                 .related = {{{{header.allocatedAt}}, "the memory is allocated here"}}},
                SIGABRT);
    }
    forgetUnfilled(header.data());
    if (slotBytesAt(address) > largeSlot) discard({address, slotBytesAt(address) - sizeof header});
    header.bytes = 0;
    header.freed = true;
    const std::scoped_lock lock(heapLock);
    header.nextFree = std::exchange(stretches[(address - heapMemory.first) >> heapStretchBits].firstFree, &header);
}

} // namespace texelscope::runtime
