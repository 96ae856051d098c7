#include "emulator/api/call.hpp"
#include "emulator/checks/leftovers.hpp"

using namespace texelscope;
using namespace texelscope::emulator;

namespace {

/// Which of a call's two forms it is.
struct Queueing {
    cudaStream_t stream = nullptr;
    bool waits = false;
};
constexpr Queueing waiting{nullptr, true};

void submitAs(Queueing how, QueuedTransfer queued) {
    queued.isAsync = !how.waits;
    submit(device(), queued);
}

/// One side as a call states it. It is looked up only once the call holds the device's lock.
struct Stated {
    const void* pointer = nullptr;
    std::size_t pitch = 0;
    std::size_t rowsInSlice = 0;
    Extent position{}; ///< x in bytes
    bool isArray = false;

    [[nodiscard]] TransferOperand operand() const {
        if (isArray) return arrayOperand(device(), addressOf(pointer), position);
        return pointerOperand(device(), pointer, pitch, rowsInSlice, position);
    }
};

Stated inArray(cudaArray_const_t array, std::size_t x, std::size_t y) {
    return {.pointer = array, .position = {x, y, 0}, .isArray = true};
}

CopyDirection directionOf(cudaMemcpyKind kind) { return static_cast<CopyDirection>(kind); }

cudaError_t transferCall(std::string_view name, std::string arguments, bool waits, const std::function<void()>& body) {
    const cudaError_t status = call(name, std::move(arguments), waits ? Timing::Waits : Timing::Queued, body);
    forgetDescriptions();
    return status;
}

cudaError_t copyCall(std::string_view name, std::string_view arguments, cudaMemcpyKind kind, Queueing how,
                     const std::function<void()>& body) {
    return transferCall(fmt::format("{}{}", name, how.waits ? "" : "Async"),
                        fmt::format("{}, {}", arguments, nameOf(directionOf(kind))), how.waits, body);
}

cudaError_t copyFlat(std::string_view name, const Stated& to, const Stated& from, std::size_t bytes,
                     cudaMemcpyKind kind, Queueing how) {
    return copyCall(name, bytesText(bytes), kind, how, [&] {
        submitAs(how, copyOf(to.operand(), from.operand(), TransferShape::Flat, {bytes, 1, 1}, directionOf(kind),
                             how.stream));
    });
}

cudaError_t copy2D(std::string_view name, const Stated& to, const Stated& from, std::size_t width, std::size_t height,
                   cudaMemcpyKind kind, Queueing how) {
    const std::string arguments =
        fmt::format("{} x {} rows, pitches {} from {}", bytesText(width), height, to.pitch, from.pitch);
    return copyCall(name, arguments, kind, how, [&] {
        submitAs(how, copyOf(to.operand(), from.operand(), TransferShape::Rows, {width, height, 1}, directionOf(kind),
                             how.stream));
    });
}

/// Sets `storage` to that of its array, if it has one.
TransferOperand operandIn3D(cudaArray_t array, const cudaPitchedPtr& pointer, const cudaPos& stated, TransferEnd end,
                            std::optional<StorageFormat>& storage) {
    if (isUnsetPointer(array) || isUnsetPointer(pointer.ptr) || looksUninitialized(&stated.x))
        throw Refusal{cudaErrorInvalidValue, seen::UnclearedDescriptor{seen::UnclearedDescriptor::Type::Copy3D}};
    if ((array == nullptr) == (pointer.ptr == nullptr))
        reject({.reason = array == nullptr ? BadArgument::Reason::NeitherArrayNorPointer
                                           : BadArgument::Reason::ArrayAndPointer,
                .member = end == TransferEnd::Source ? "src" : "dst"});
    const Extent position{stated.x, stated.y, stated.z};
    if (array == nullptr) return pointerOperand(device(), pointer.ptr, pointer.pitch, pointer.ysize, position);
    storage = device().arrays.live(addressOf(array), ResourceType::Array, seen::operandOf(end)).storage;
    return arrayOperand(device(), addressOf(array),
                        landingOf({.call = CopyCall::Memcpy3D, .dstPos = position}, *storage));
}

void submit3D(const cudaMemcpy3DParms& copy, Queueing how) {
    std::optional<StorageFormat> storage;
    TransferOperand from = operandIn3D(copy.srcArray, copy.srcPtr, copy.srcPos, TransferEnd::Source, storage);
    TransferOperand to = operandIn3D(copy.dstArray, copy.dstPtr, copy.dstPos, TransferEnd::Destination, storage);
    QueuedTransfer queued = copyOf(std::move(to), std::move(from), TransferShape::Slices, extentOf(copy.extent),
                                   directionOf(copy.kind), how.stream);
    if (storage) countInTexels(queued.transfer, *storage);
    submitAs(how, std::move(queued));
}

cudaError_t copySymbol(bool toSymbol, const void* symbol, const void* memory, std::size_t bytes, std::size_t offset,
                       cudaMemcpyKind kind, Queueing how) {
    const std::string arguments = fmt::format("{} at {}", bytesText(bytes), offset);
    return copyCall(toSymbol ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol", arguments, kind, how, [&] {
        if (bytes == 0) return;
        TransferOperand to = symbolOperand(device(), addressOf(symbol), offset);
        TransferOperand from = pointerOperand(device(), memory);
        if (!toSymbol) std::swap(to, from);
        submitAs(how, copyOf(std::move(to), std::move(from), TransferShape::Flat, {bytes, 1, 1}, directionOf(kind),
                             how.stream));
        if (toSymbol) device().variables.symbolAt(addressOf(symbol)).awaitsValue = false;
    });
}

cudaError_t fill(std::string_view name, const Stated& to, int byte, TransferShape shape, const Extent& box,
                 Queueing how) {
    const std::string arguments =
        fmt::format("{}, {} x {} x {}, pitch {}", byte, bytesText(box[0]), box[1], box[2], to.pitch);
    return transferCall(name, arguments, false, [&] {
        submitAs(how, fillOf(to.operand(), static_cast<std::uint8_t>(byte), shape, box, how.stream));
    });
}

cudaError_t copyPeer(void* to, int toDevice, const void* from, int fromDevice, std::size_t bytes, Queueing how) {
    return transferCall(how.waits ? "cudaMemcpyPeer" : "cudaMemcpyPeerAsync", bytesText(bytes), how.waits, [&] {
        if (bytes == 0) return;
        requireDevice(toDevice);
        requireDevice(fromDevice);
        submitAs(how, copyOf(pointerOperand(device(), to), pointerOperand(device(), from), TransferShape::Flat,
                             {bytes, 1, 1}, CopyDirection::DeviceToDevice, how.stream));
    });
}

template <class Parameters> std::string argumentsIn3D(const Parameters* copy) {
    const Parameters shown = copy != nullptr ? *copy : Parameters{};
    return fmt::format("extent {} x {} x {}, to {} {} {}", shown.extent.width, shown.extent.height, shown.extent.depth,
                       shown.dstPos.x, shown.dstPos.y, shown.dstPos.z);
}

cudaError_t copy3D(const cudaMemcpy3DParms* copy, Queueing how) {
    return copyCall("cudaMemcpy3D", argumentsIn3D(copy), copy != nullptr ? copy->kind : cudaMemcpyDefault, how,
                    [&] { submit3D(required(copy, Operand::Only), how); });
}

cudaError_t copy3DPeer(const cudaMemcpy3DPeerParms* copy, Queueing how) {
    return copyCall("cudaMemcpy3DPeer", argumentsIn3D(copy), cudaMemcpyDeviceToDevice, how, [&] {
        const cudaMemcpy3DPeerParms& stated = required(copy, Operand::Only);
        requireDevice(stated.srcDevice);
        requireDevice(stated.dstDevice);
        submit3D({stated.srcArray, stated.srcPos, stated.srcPtr, stated.dstArray, stated.dstPos, stated.dstPtr,
                  stated.extent, cudaMemcpyDeviceToDevice},
                 how);
    });
}

} // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copyFlat("cudaMemcpy", {to}, {from}, bytes, kind, waiting);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return copyFlat("cudaMemcpy", {to}, {from}, bytes, kind, {stream});
}

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
    return copyPeer(to, toDevice, from, fromDevice, bytes, waiting);
}
cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                                cudaStream_t stream) {
    return copyPeer(to, toDevice, from, fromDevice, bytes, {stream});
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return copyFlat("cudaMemcpyToArray", inArray(to, x, y), {from}, bytes, kind, waiting);
}
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
    return copyFlat("cudaMemcpyToArray", inArray(to, x, y), {from}, bytes, kind, {stream});
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    return copyFlat("cudaMemcpyFromArray", {to}, inArray(from, x, y), bytes, kind, waiting);
}
cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
    return copyFlat("cudaMemcpyFromArray", {to}, inArray(from, x, y), bytes, kind, {stream});
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t x, size_t y,
                                   size_t bytes, cudaMemcpyKind kind) {
    return copyFlat("cudaMemcpyArrayToArray", inArray(to, toX, toY), inArray(from, x, y), bytes, kind, waiting);
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t pitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return copy2D("cudaMemcpy2D", {to, toPitch}, {from, pitch}, width, height, kind, waiting);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t pitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    return copy2D("cudaMemcpy2D", {to, toPitch}, {from, pitch}, width, height, kind, {stream});
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
    return copy2D("cudaMemcpy2DToArray", inArray(to, x, y), {from, pitch}, width, height, kind, waiting);
}
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                     size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy2D("cudaMemcpy2DToArray", inArray(to, x, y), {from, pitch}, width, height, kind, {stream});
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, cudaMemcpyKind kind) {
    return copy2D("cudaMemcpy2DFromArray", {to, pitch}, inArray(from, x, y), width, height, kind, waiting);
}
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                       size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy2D("cudaMemcpy2DFromArray", {to, pitch}, inArray(from, x, y), width, height, kind, {stream});
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t x, size_t y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
    return copy2D("cudaMemcpy2DArrayToArray", inArray(to, toX, toY), inArray(from, x, y), width, height, kind, waiting);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) { return copy3D(copy, waiting); }
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) { return copy3D(copy, {stream}); }

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) { return copy3DPeer(copy, waiting); }
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
    return copy3DPeer(copy, {stream});
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copySymbol(true, symbol, from, bytes, offset, kind, waiting);
}
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return copySymbol(true, symbol, from, bytes, offset, kind, {stream});
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return copySymbol(false, symbol, to, bytes, offset, kind, waiting);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return copySymbol(false, symbol, to, bytes, offset, kind, {stream});
}

cudaError_t cudaMemset(void* to, int byte, size_t bytes) {
    return fill("cudaMemset", {to}, byte, TransferShape::Flat, {bytes, 1, 1}, waiting);
}
cudaError_t cudaMemsetAsync(void* to, int byte, size_t bytes, cudaStream_t stream) {
    return fill("cudaMemsetAsync", {to}, byte, TransferShape::Flat, {bytes, 1, 1}, {stream});
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int byte, size_t width, size_t height) {
    return fill("cudaMemset2D", {to, pitch}, byte, TransferShape::Rows, {width, height, 1}, waiting);
}
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t stream) {
    return fill("cudaMemset2DAsync", {to, pitch}, byte, TransferShape::Rows, {width, height, 1}, {stream});
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent) {
    return fill("cudaMemset3D", {to.ptr, to.pitch, to.ysize}, byte, TransferShape::Slices, extentOf(extent), waiting);
}
cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream) {
    return fill("cudaMemset3DAsync", {to.ptr, to.pitch, to.ysize}, byte, TransferShape::Slices, extentOf(extent),
                {stream});
}
