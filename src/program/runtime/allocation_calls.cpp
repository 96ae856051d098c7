#include "program/runtime/calls.hpp"
#include "program/runtime/ending.hpp"
#include "program/runtime/pointers.hpp"
#include "scenario/plan/device_profile.hpp"

using namespace texelscope;
using namespace texelscope::runtime;

namespace {

cudaError_t allocate(std::string_view name, void** pointer, MemoryKind kind, std::size_t bytes) {
    return call(name, bytesText(bytes), Timing::Queued, [&] {
        if (looksUninitialized(static_cast<const void*>(&pointer)))
            reject(cudaErrorInvalidValue,
                   "it is given a pointer's value, where it needs the pointer's address. Put & before the pointer");
        required(pointer, "the first argument") = nullptr;
        if (bytes != 0) *pointer = at(allocateBlock(kind, bytes)->range.first);
    });
}

cudaPitchedPtr allocateRows(const cudaExtent& extent) {
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {};
    const std::size_t pitch = roundUp(std::min(extent.width, tooLarge), DeviceProfile().allocationPitch);
    const PitchedRows rows{pitch, extent.width, extent.height, saturatingProduct({extent.height, extent.depth})};
    const BlockPointer block = allocateBlock(MemoryKind::Device, saturatingProduct({pitch, rows.count}), rows);
    return {at(block->range.first), pitch, extent.width, extent.height};
}

cudaError_t release(std::string_view name, void* pointer, bool pinned) {
    return call(name, "", Timing::Waits, [&] {
        if (pointer == nullptr) return;
        if (const BlockPointer block = blockAround(addressOf(pointer))) requireNotFreed(*block);
        const Pointee pointee = identify(pointer, "its argument");
        const auto refuseAs = [&](std::string cause) {
            throw Refusal{cudaErrorInvalidValue, std::move(cause), FindingId::CallInvalid, pointee.origin};
        };
        if (!pointee.block)
            refuseAs("CUDA did not allocate this memory. What came from malloc or new goes to free or delete");
        if ((pointee.kind == MemoryKind::Pinned) != pinned)
            refuseAs(pinned ? "this block is the device's, so it goes to cudaFree"
                            : "this block is pinned host memory, so it goes to cudaFreeHost");
        if (pointee.offset() != 0) refuseAs("its argument is not the start of the block");
        freeBlock(*pointee.block);
    });
}

} // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return allocate("cudaMalloc", pointer, MemoryKind::Device, bytes);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
    return allocate("cudaMallocManaged", pointer, MemoryKind::Managed, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
    return allocate("cudaHostAlloc", pointer, MemoryKind::Pinned, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return call("cudaMallocPitch", fmt::format("{} x {} rows", bytesText(width), height), Timing::Queued, [&] {
        required(pointer, "the first argument") = nullptr;
        required(pitch, "the second argument") = 0;
        const cudaPitchedPtr made = allocateRows({width, height, 1});
        *pointer = made.ptr;
        *pitch = made.pitch;
    });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    return call("cudaMalloc3D",
                fmt::format("{} x {} rows x {} slices", bytesText(extent.width), extent.height, extent.depth),
                Timing::Queued, [&] { required(pointer, "the first argument") = allocateRows(extent); });
}

cudaError_t cudaFree(void* pointer) { return release("cudaFree", pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return release("cudaFreeHost", pointer, true); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
    return call("cudaHostRegister", bytesText(bytes), Timing::Queued, [&] {
        if (identify(pointer, "its argument").isKnownToCuda())
            reject(cudaErrorHostMemoryAlreadyRegistered, "CUDA knows this memory already");
        addVariable({"the registered memory", {addressOf(pointer), bytes}, MemoryKind::Pinned, callPlace()});
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return call("cudaHostUnregister", "", Timing::Waits, [&] {
        if (!removeVariable(addressOf(pointer)))
            reject(cudaErrorHostMemoryNotRegistered, "cudaHostRegister was not given this pointer");
    });
}

cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned /*flags*/) {
    return call("cudaHostGetDevicePointer", "", Timing::Queued, [&] {
        requireCudaMemory(identify(onHost, "its second argument"), "its second argument",
                          "Allocate it with cudaHostAlloc, or register it");
        required(onDevice, "the first argument") = onHost;
    });
}

cudaError_t cudaMemGetInfo(size_t* unused, size_t* total) {
    return call("cudaMemGetInfo", "", Timing::Queued, [&] {
        // A program that takes most of what is free must stay under the limit, with its host copy and the checks.
        const std::size_t usable = std::min(totalMemory, memoryLimit() / 4);
        required(unused, "the first argument") = usable - std::min(usable, allocatedBytes());
        required(total, "the second argument") = totalMemory;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return call("cudaPointerGetAttributes", "", Timing::Queued, [&] {
        const BlockPointer block = blockAround(addressOf(pointer));
        const Variable* variable = variableAt(addressOf(pointer));
        MemoryKind kind = variable != nullptr ? variable->kind : MemoryKind::Host;
        if (block && !block->freedAt) kind = block->kind;
        void* const same = const_cast<void*>(pointer);
        cudaPointerAttributes& told = required(attributes, "the first argument");
        if (kind == MemoryKind::Host) told = {cudaMemoryTypeUnregistered, -2, nullptr, same};
        else if (kind == MemoryKind::Pinned) told = {cudaMemoryTypeHost, 0, same, same};
        else if (kind == MemoryKind::Managed) told = {cudaMemoryTypeManaged, 0, same, same};
        else told = {cudaMemoryTypeDevice, 0, same, nullptr};
    });
}
