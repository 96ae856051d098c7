#include "emulator/api/call.hpp"
#include "emulator/checks/leftovers.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

void requireAllocationFlags(MemoryKind kind, unsigned flags) {
    if (kind == MemoryKind::Pinned)
        requireFlags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined, "cudaHostAlloc");
    if (kind == MemoryKind::Managed && flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
        reject({.reason = BadArgument::Reason::ManagedFlags, .given = flags});
}

void allocateInto(void** pointer, MemoryKind kind, std::size_t bytes, unsigned flags = 0) {
    if (isUnsetPointer(static_cast<const void*>(pointer))) reject({BadArgument::Reason::PointerForItsAddress});
    required(pointer) = nullptr;
    if (bytes == 0) return;
    requireAllocationFlags(kind, flags);
    const BlockPointer block = device().memory.allocate(kind, bytes);
    block->isWriteCombined = kind == MemoryKind::Pinned && (flags & cudaHostAllocWriteCombined) != 0;
    *pointer = at(block->range.first);
}

cudaError_t allocate(std::string_view name, void** pointer, MemoryKind kind, std::size_t bytes, unsigned flags = 0) {
    return call(name, bytesText(bytes), Timing::Queued, [&] { allocateInto(pointer, kind, bytes, flags); });
}

cudaPitchedPtr allocateRows(const cudaExtent& extent) {
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {nullptr, 0, extent.width, extent.height};
    const bool pitchOverflows = extent.width + (DeviceProfile().allocationPitch - 1) < extent.width;
    if (pitchOverflows) throw Refusal{cudaErrorInvalidValue, seen::OutOfMemory{extent.width, totalMemory}};
    const BlockPointer block = device().memory.allocateRows(extentOf(extent));
    return {at(block->range.first), block->rows.pitch, extent.width, extent.height};
}

/// An allocation or a release in a stream, which counts as writing the whole block.
void queueUseOf(const Block& block, cudaStream_t stream) {
    Work work{.uses = {{.isPlain = true, .changes = true}}};
    work.uses[0].bytes.add(block.range);
    device().waits.check(stream, work);
    if (!block.freedAt) device().waits.add(stream, std::move(work));
}

/// With no stream, it waits for the device.
void release(void* pointer, bool pinned, std::optional<cudaStream_t> stream = {}) {
    if (pointer == nullptr) return;
    if (const BlockPointer block = device().memory.blockAround(addressOf(pointer))) CudaMemory::requireLive(*block);
    const Pointee pointee = identifyUsable(device(), pointer, Operand::Only);
    using Reason = BadArgument::Reason;
    const auto rejectFor = [&](Reason reason) { reject({reason, Operand::Only, pointee.seen}); };
    if (!pointee.block) rejectFor(Reason::NotFromCuda);
    if ((pointee.kind == MemoryKind::Pinned) != pinned) rejectFor(pinned ? Reason::NotPinned : Reason::Pinned);
    if (pointee.address != pointee.block->range.first) rejectFor(Reason::InsideBlock);
    device().memory.free(*pointee.block);
    if (stream || pointee.block->isPooled) queueUseOf(*pointee.block, stream.value_or(nullptr));
    else device().waits.awaitAll();
}

} // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return allocate("cudaMalloc", pointer, MemoryKind::Device, bytes);
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
    return call("cudaMallocAsync", bytesText(bytes), Timing::Queued, [&] {
        device().streams.require(stream);
        allocateInto(pointer, MemoryKind::Device, bytes);
        if (const BlockPointer block = device().memory.blockAround(addressOf(*pointer))) {
            block->isPooled = true;
            queueUseOf(*block, stream);
        }
    });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
    return allocate("cudaMallocManaged", pointer, MemoryKind::Managed, bytes, flags);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return allocate("cudaMallocHost", pointer, MemoryKind::Pinned, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    return allocate("cudaHostAlloc", pointer, MemoryKind::Pinned, bytes, flags);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return call("cudaMallocPitch", fmt::format("{} x {} rows", bytesText(width), height), Timing::Queued, [&] {
        required(pointer) = nullptr;
        required(pitch, Operand::Second) = 0;
        const cudaPitchedPtr made = allocateRows({width, height, 1});
        *pointer = made.ptr;
        *pitch = made.pitch;
    });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    return call("cudaMalloc3D",
                fmt::format("{} x {} rows x {} slices", bytesText(extent.width), extent.height, extent.depth),
                Timing::Queued, [&] { required(pointer) = allocateRows(extent); });
}

cudaError_t cudaFree(void* pointer) {
    return call("cudaFree", "", Timing::Waits, [&] { release(pointer, false); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return call("cudaFreeAsync", "", Timing::Queued, [&] {
        device().streams.require(stream);
        if (const Pointee pointee = identify(device(), pointer);
            !pointee.problem && pointee.kind == MemoryKind::Managed)
            reject({BadArgument::Reason::ManagedInStream, Operand::First, pointee.seen}, cudaErrorNotSupported);
        release(pointer, false, stream);
    });
}

cudaError_t cudaFreeHost(void* pointer) {
    return call("cudaFreeHost", "", Timing::Waits, [&] { release(pointer, true); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return call("cudaHostRegister", bytesText(bytes), Timing::Queued, [&] {
        requireFlags(flags,
                     cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                         cudaHostRegisterReadOnly,
                     "cudaHostRegister");
        device().registrations.add({addressOf(pointer), bytes}, flags);
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return call("cudaHostUnregister", "", Timing::Waits, [&] { device().registrations.remove(addressOf(pointer)); });
}

cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned flags) {
    return call("cudaHostGetDevicePointer", "", Timing::Queued, [&] {
        requireNoFlags(flags);
        const Pointee pointee = identifyUsable(device(), onHost, Operand::Second);
        if (!pointee.isKnownToCuda()) reject({BadArgument::Reason::NotMapped, Operand::Second, pointee.seen});
        if (pointee.kind != MemoryKind::Pinned)
            reject({BadArgument::Reason::NotPinnedOnHost, Operand::Second, pointee.seen});
        required(onDevice) = onHost;
    });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* onHost) {
    return call("cudaHostGetFlags", "", Timing::Queued, [&] {
        const Pointee pointee = identifyUsable(device(), onHost, Operand::Second);
        if (pointee.kind != MemoryKind::Pinned && pointee.kind != MemoryKind::Managed)
            reject({BadArgument::Reason::NotPinnedOnHost, Operand::Second, pointee.seen});
        // With unified addresses, all such memory is mapped.
        unsigned& told = required(flags) = cudaHostAllocMapped;
        if (pointee.block && pointee.block->isWriteCombined) told |= cudaHostAllocWriteCombined;
        if (const auto* registration = device().registrations.overlapping({pointee.address, 1}))
            told |= registration->flags & cudaHostRegisterPortable;
    });
}

cudaError_t cudaMemGetInfo(size_t* unused, size_t* total) {
    return call("cudaMemGetInfo", "", Timing::Queued, [&] {
        // A program that takes most of what is free must stay under the limit, with its host copy and the checks.
        const std::size_t usable = std::min(totalMemory, device().options.memoryLimit / 4);
        if (unused != nullptr) required(unused) = usable - std::min(usable, device().memory.allocatedBytes());
        if (total != nullptr) required(total, Operand::Second) = totalMemory;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return call("cudaPointerGetAttributes", "", Timing::Queued, [&] {
        const Pointee pointee = identify(device(), pointer);
        const MemoryKind kind = pointee.problem ? MemoryKind::Host : pointee.kind;
        void* const same = const_cast<void*>(pointer);
        cudaPointerAttributes& told = required(attributes);
        if (kind == MemoryKind::Host) told = {cudaMemoryTypeUnregistered, -2, nullptr, same};
        else if (kind == MemoryKind::Pinned) told = {cudaMemoryTypeHost, 0, same, same};
        else if (kind == MemoryKind::Managed) told = {cudaMemoryTypeManaged, 0, same, same};
        else told = {cudaMemoryTypeDevice, 0, same, nullptr};
    });
}
