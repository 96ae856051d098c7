#include "emulator/api/call.hpp"
#include "emulator/checks/leftovers.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

cudaError_t allocate(std::string_view name, void** pointer, MemoryKind kind, std::size_t bytes) {
    return call(name, bytesText(bytes), Timing::Queued, [&] {
        if (isUnsetPointer(static_cast<const void*>(pointer))) reject({BadArgument::Reason::PointerForItsAddress});
        required(pointer) = nullptr;
        if (bytes != 0) *pointer = at(device().memory.allocate(kind, bytes)->range.first);
    });
}

cudaPitchedPtr allocateRows(const cudaExtent& extent) {
    if (extent.width == 0 || extent.height == 0 || extent.depth == 0) return {};
    const BlockPointer block = device().memory.allocateRows(extentOf(extent));
    return {at(block->range.first), block->rows.pitch, extent.width, extent.height};
}

cudaError_t release(std::string_view name, void* pointer, bool pinned) {
    return call(name, "", Timing::Waits, [&] {
        if (pointer == nullptr) return;
        if (const BlockPointer block = device().memory.blockAround(addressOf(pointer))) CudaMemory::requireLive(*block);
        const Pointee pointee = identifyUsable(device(), pointer, Operand::Only);
        using Reason = BadArgument::Reason;
        const auto rejectFor = [&](Reason reason) { reject({reason, Operand::Only, pointee.seen}); };
        if (!pointee.block) rejectFor(Reason::NotFromCuda);
        if ((pointee.kind == MemoryKind::Pinned) != pinned) rejectFor(pinned ? Reason::NotPinned : Reason::Pinned);
        if (pointee.address != pointee.block->range.first) rejectFor(Reason::InsideBlock);
        device().memory.free(*pointee.block);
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

cudaError_t cudaFree(void* pointer) { return release("cudaFree", pointer, false); }

cudaError_t cudaFreeHost(void* pointer) { return release("cudaFreeHost", pointer, true); }

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
    return call("cudaHostRegister", bytesText(bytes), Timing::Queued, [&] {
        if (identifyUsable(device(), pointer, Operand::Only).isKnownToCuda())
            reject({BadArgument::Reason::RegisteredTwice}, cudaErrorHostMemoryAlreadyRegistered);
        device().variables.add({"", {addressOf(pointer), bytes}, MemoryKind::Pinned, device().recorder.callPlace()});
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return call("cudaHostUnregister", "", Timing::Waits, [&] {
        if (!device().variables.remove(addressOf(pointer)))
            reject({BadArgument::Reason::NotRegistered}, cudaErrorHostMemoryNotRegistered);
    });
}

cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned /*flags*/) {
    return call("cudaHostGetDevicePointer", "", Timing::Queued, [&] {
        const Pointee pointee = identifyUsable(device(), onHost, Operand::Second);
        if (!pointee.isKnownToCuda()) reject({BadArgument::Reason::NotMapped, Operand::Second, pointee.seen});
        required(onDevice) = onHost;
    });
}

cudaError_t cudaMemGetInfo(size_t* unused, size_t* total) {
    return call("cudaMemGetInfo", "", Timing::Queued, [&] {
        // A program that takes most of what is free must stay under the limit, with its host copy and the checks.
        const std::size_t usable = std::min(totalMemory, device().options.memoryLimit / 4);
        required(unused) = usable - std::min(usable, device().memory.allocatedBytes());
        required(total, Operand::Second) = totalMemory;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return call("cudaPointerGetAttributes", "", Timing::Queued, [&] {
        const BlockPointer block = device().memory.blockAround(addressOf(pointer));
        const Variable* variable = device().variables.holding(addressOf(pointer));
        MemoryKind kind = variable != nullptr ? variable->kind : MemoryKind::Host;
        if (block && !block->freedAt) kind = block->kind;
        void* const same = const_cast<void*>(pointer);
        cudaPointerAttributes& told = required(attributes);
        if (kind == MemoryKind::Host) told = {cudaMemoryTypeUnregistered, -2, nullptr, same};
        else if (kind == MemoryKind::Pinned) told = {cudaMemoryTypeHost, 0, same, same};
        else if (kind == MemoryKind::Managed) told = {cudaMemoryTypeManaged, 0, same, same};
        else told = {cudaMemoryTypeDevice, 0, same, nullptr};
    });
}

int texelscopeAddVariable(const char* name, const volatile void* address, size_t bytes,
                          texelscope_rt::VariableKind kind) {
    using texelscope_rt::VariableKind;
    device().modules.add(addressOf(__builtin_return_address(0)));
    device().variables.add({name,
                            {addressOf(address), bytes},
                            kind == VariableKind::Managed ? MemoryKind::Managed : MemoryKind::Variable,
                            device().modules.here(),
                            kind == VariableKind::Constant || kind == VariableKind::UnsetConstant,
                            kind == VariableKind::UnsetConstant});
    return 0;
}

int texelscopeTrustGlobals() {
    device().variables.trustsGlobals = true;
    return 0;
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return call("cudaGetSymbolAddress", "", Timing::Queued, [&] {
        Variable& variable = device().variables.symbolAt(addressOf(symbol));
        variable.addressWasAsked = true;
        variable.awaitsValue = false;
        required(pointer) = const_cast<void*>(symbol);
    });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return call("cudaGetSymbolSize", "", Timing::Queued,
                [&] { required(bytes) = device().variables.symbolAt(addressOf(symbol)).range.bytes; });
}
