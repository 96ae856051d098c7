#include "emulator/device/heap.hpp"

#include "emulator/device/device.hpp"

#include <csignal>

#include <ranges>

size_t texelscope_allocations = 0; // NOLINT(readability-identifier-naming)

namespace texelscope::emulator {

namespace {

/// Room for a small overrun to be reported and do no harm.
constexpr std::size_t slackBytes = 64;
/// From this size on, a freed slot gives its pages back.
constexpr std::size_t largeSlot = 1 << 18;

/// What a block takes of the kernels' heap.
std::size_t chargeFor(std::size_t bytes) {
    constexpr std::size_t granule = 16;
    return roundUp(bytes, granule) + granule;
}

} // namespace

std::size_t countAllocation() { return ++std::atomic_ref(texelscope_allocations); }

SeenMemory HeapHeader::seen(const Modules& modules) const {
    if (allocatedAt == 0) return {};
    return {.kind = onDevice ? SeenMemory::Kind::KernelHeap : SeenMemory::Kind::HostHeap,
            .bytes = bytes,
            .madeAt = modules.placeOf(allocatedAt),
            .isFreed = freed};
}

HeapHeader* Heap::takeSlot(std::size_t index) {
    const std::scoped_lock lock(lock_);
    Stretch& stretch = stretches_[index];
    if (stretch.firstFree != nullptr) return std::exchange(stretch.firstFree, stretch.firstFree->nextFree);
    if (stretch.usedBytes >> heapStretchBits != 0) return nullptr;
    const Address slot = heapMemory.first + (index << heapStretchBits) + stretch.usedBytes;
    stretch.usedBytes += slotBytesAt(slot);
    return at<HeapHeader>(slot);
}

void* Heap::allocate(std::size_t bytes, Address caller, bool zeroed) {
    if (bytes >> (heapStretchBits - 2) != 0) return nullptr;
    const auto index =
        static_cast<std::size_t>(std::bit_width((bytes + sizeof(HeapHeader) + slackBytes - 1) >> smallestSlotBits));
    HeapHeader* const header = takeSlot(index);
    if (header == nullptr) return nullptr;
    if (zeroed && header->freed) std::memset(at(header->data().first), 0, std::min(bytes, largeSlot));
    *header = {bytes, nullptr, caller, runningWorker != nullptr, false};
    if (device_.hostArrays.mayWant(bytes) && !header->onDevice)
        device_.hostArrays.add(header->data(), caller, countAllocation());
    return header + 1;
}

void* Heap::allocateInKernel(std::size_t bytes, Address caller) {
    wasUsedByKernels_ = true;
    const std::size_t limit = device_.settings.limits[cudaLimitMallocHeapSize];
    if (bytes > limit || kernelBytes_ + chargeFor(bytes) > limit) return nullptr;
    kernelBytes_ += chargeFor(bytes);
    void* const block = allocate(bytes, caller, true);
    if (block != nullptr) madeInRun_.insert(addressOf(block));
    return block;
}

void Heap::reset() {
    kernelBytes_ = 0;
    wasUsedByKernels_ = false;
}

void Heap::free(Address address) {
    HeapHeader& header = heapHeaderAt(address);
    if (header.freed || address != header.data().first || header.allocatedAt == 0) {
        using enum seen::HostCrash::Reason;
        device_.stop(seen::HostCrash{.reason = header.freed ? FreedTwice : FreedInside,
                                     .allocatedAt = device_.modules.placeOf(header.allocatedAt)},
                     SIGABRT);
    }
    if (header.onDevice) kernelBytes_ -= std::min<std::size_t>(kernelBytes_, chargeFor(header.bytes));
    if (device_.hostArrays.mayWant(header.bytes)) device_.hostArrays.remove(address);
    device_.hostChecks.forgetUnfilled(header.data());
    const Range data = header.data();
    header.bytes = 0;
    header.freed = true;
    if (runningWorker == nullptr || madeInRun_.erase(address) != 0) {
        returnSlot(header);
        return;
    }
    freedInRun_.push_back(data);
    // A later block may have used it already.
    if (RunningLaunch& launch = *runningWorker->launch; launch.workers.size() > 1)
        launch.needsOneCore = launch.mustRepeat = true;
}

void Heap::returnSlot(HeapHeader& header) {
    const Address address = header.data().first;
    if (slotBytesAt(address) > largeSlot) discardPages({address, slotBytesAt(address) - sizeof header});
    const std::scoped_lock lock(lock_);
    header.nextFree = std::exchange(stretches_[(address - heapMemory.first) >> heapStretchBits].firstFree, &header);
}

void Heap::takeBackLaunch() {
    for (const Address block : std::exchange(madeInRun_, {}) | std::views::reverse) free(block);
    for (const Range& data : std::exchange(freedInRun_, {})) {
        HeapHeader& header = heapHeaderAt(data.first);
        header.bytes = data.bytes;
        header.freed = false;
        kernelBytes_ += chargeFor(data.bytes);
    }
}

void Heap::keepLaunch() {
    madeInRun_.clear();
    for (const Range& data : std::exchange(freedInRun_, {})) returnSlot(heapHeaderAt(data.first));
}

} // namespace texelscope::emulator
