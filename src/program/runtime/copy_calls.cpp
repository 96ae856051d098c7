#include "program/runtime/calls.hpp"
#include "program/runtime/transfer.hpp"

#include <magic_enum/magic_enum.hpp>

using namespace texelscope;
using namespace texelscope::runtime;

namespace {

constexpr std::string_view source = "the source";
constexpr std::string_view destination = "the destination";

/// One side as a call states it.
struct Stated {
    const void* pointer = nullptr;
    std::size_t pitch = 0;
    std::size_t rowsInSlice = 0;
    std::optional<cudaArray_const_t> array;
    Extent position{}; ///< x in bytes
};

Stated inArray(cudaArray_const_t array, std::size_t x, std::size_t y) {
    return {.array = array, .position = {x, y, 0}};
}

std::string kindName(cudaMemcpyKind kind) {
    const std::string_view name = magic_enum::enum_name(kind);
    return name.empty() ? std::to_string(kind) : std::string(name);
}

bool isEmpty(const Extent& box) { return std::ranges::count(box, 0U) > 0; }
bool readsDevice(cudaMemcpyKind kind) { return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice; }
bool writesDevice(cudaMemcpyKind kind) { return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice; }

/// An array or a symbol is on the device, whatever the kind says.
void checkKind(cudaMemcpyKind kind, bool toDevice, bool fromDevice) {
    if (!magic_enum::enum_contains(kind))
        reject(cudaErrorInvalidMemcpyDirection, "its kind is {}, which is no cudaMemcpyKind", kindName(kind));
    if (kind == cudaMemcpyDefault || ((!toDevice || writesDevice(kind)) && (!fromDevice || readsDevice(kind)))) return;
    reject(cudaErrorInvalidMemcpyDirection, "its kind is {}, but {} is on the device", kindName(kind),
           toDevice && !writesDevice(kind) ? destination : source);
}

void checkDirection(const Side& to, const Side& from, cudaMemcpyKind kind) {
    const bool reversed =
        to.pointee.isKnownToCuda() != from.pointee.isKnownToCuda() && kind != cudaMemcpyDeviceToDevice;
    const std::string advice = fmt::format("The kind is {}{}", kindName(kind),
                                           reversed ? ", and the pointers go the other way. The destination comes first"
                                                    : ", so that pointer must come from cudaMalloc");
    if (writesDevice(kind)) requireCudaMemory(to.pointee, destination, advice);
    if (readsDevice(kind)) requireCudaMemory(from.pointee, source, advice);
}

/// The runtime's own check compares a pitch with the width as it is stated. What it lets through fails later.
void checkPitch(const Stated& side, std::string_view role, const Extent& box, std::size_t statedWidth) {
    if (side.array) return;
    const bool isExplained = checkAllocatedWidth(addressOf(side.pointer), box[0]);
    const bool oneRow = box[1] == 1 && box[2] == 1;
    const std::string_view otherReading =
        side.pitch == statedWidth
            ? ". If the pitch is right, the width is not: an array's extent and its copy's count texels"
            : "";
    if (side.pitch < side.position[0] + box[0] && (side.pitch != 0 || !oneRow)) {
        const cudaError_t status =
            !oneRow && side.pitch < statedWidth ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
        if (isExplained) throw Refusal{status};
        throw Refusal{.status = status,
                      .cause = pitchTooShort(role, side.pitch, side.position[0] + box[0]).append(otherReading),
                      .id = FindingId::CopyPitchMismatch,
                      .member = role == source ? "srcPtr" : "dstPtr"};
    }
    if (box[2] > 1 && side.rowsInSlice < side.position[1] + box[1]) {
        throw Refusal{.status = cudaErrorInvalidPitchValue,
                      .cause = fmt::format("the ysize of {} is {}, which is less than the {} rows of a slice", role,
                                           side.rowsInSlice, side.position[1] + box[1]),
                      .id = FindingId::CopyPitchMismatch,
                      .member = role == source ? "srcPtr" : "dstPtr"};
    }
}

Side wholeArray(const Array& array, std::string_view role) {
    const Extent whole = array.box();
    return {{array.texels.first, MemoryKind::Array, array.block, array.texels.bytes, {array.block->origin()}},
            role,
            whole[0],
            whole[0] * whole[1],
            &array};
}

void advance(Side& side, const Extent& position) {
    const std::size_t skipped = std::min(position[0], tooLarge) + saturatingProduct({position[1], side.pitch}) +
                                saturatingProduct({position[2], side.slicePitch});
    side.pointee.address += skipped;
    if (side.pointee.bytesLeft) *side.pointee.bytesLeft -= std::min(*side.pointee.bytesLeft, skipped);
}

void requireInside(const Array& array, const Stated& stated, std::string_view role, const Extent& box) {
    const Extent whole = array.box();
    constexpr std::array<std::string_view, 3> units{"bytes of a row", "rows", "slices"};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (stated.position[axis] <= whole[axis] && box[axis] <= whole[axis] - stated.position[axis]) continue;
        const bool multipliedTwice = axis == 0 && box[0] == whole[0] * array.storage.blockBytes;
        throw Refusal{
            .cause = fmt::format(
                "it takes {} {}, from {} on, but {} has {}{}", box[axis], units[axis], stated.position[axis], role,
                whole[axis],
                multipliedTwice ? ". Where an array takes part, the extent's width counts texels and not bytes" : ""),
            .id = FindingId::CopyExtentMismatch,
            .related = {array.block->origin()},
            .member = stated.position[axis] == 0 ? "extent"
                      : role == source           ? "srcPos"
                                                 : "dstPos"};
    }
    if (array.storage.blockSide > 1 &&
        (stated.position[0] % array.storage.blockBytes != 0 || box[0] % array.storage.blockBytes != 0))
        reject(cudaErrorInvalidValue, "it splits the compressed blocks of {}, which have {} bytes each", role,
               array.storage.blockBytes);
}

Side sideOf(const Stated& stated, std::string_view role, const Extent& box, CopyShape shape) {
    Side side;
    if (stated.array) {
        side = wholeArray(arrayFor(*stated.array, role), role);
        if (shape == CopyShape::Rows) requireInside(*side.array, stated, role, box);
        else if (side.array->box()[2] > 1)
            throw Refusal{cudaErrorInvalidValue,
                          fmt::format("{} has slices or layers, which only cudaMemcpy3D can copy", role),
                          FindingId::CopyExtentMismatch, side.pointee.origin};
    } else {
        side = {identify(stated.pointer, role), role, stated.pitch,
                saturatingProduct({stated.pitch, stated.rowsInSlice})};
    }
    advance(side, stated.position);
    return side;
}

void copyStated(const Stated& to, const Stated& from, const Extent& box, cudaMemcpyKind kind, CopyShape shape,
                std::size_t statedWidth) {
    checkKind(kind, to.array.has_value(), from.array.has_value());
    if (isEmpty(box)) return;
    if (shape == CopyShape::Rows) {
        checkPitch(to, destination, box, statedWidth);
        checkPitch(from, source, box, statedWidth);
    }
    const Side target = sideOf(to, destination, box, shape);
    const Side origin = sideOf(from, source, box, shape);
    checkDirection(target, origin, kind);
    copyBox(target, origin, box, shape);
}

cudaError_t copyCall(std::string_view name, bool waits, std::string arguments, const std::function<void()>& body) {
    const cudaError_t status =
        call(fmt::format("{}{}", name, waits ? "" : "Async"), std::move(arguments), waitingIf(waits), body);
    forgetDescriptions();
    return status;
}

cudaError_t copyFlat(std::string_view name, bool waits, const Stated& to, const Stated& from, std::size_t bytes,
                     cudaMemcpyKind kind) {
    return copyCall(name, waits, fmt::format("{}, {}", bytesText(bytes), kindName(kind)),
                    [&] { copyStated(to, from, {bytes, 1, 1}, kind, CopyShape::Flat, bytes); });
}

cudaError_t copyRows(std::string_view name, bool waits, const Stated& to, const Stated& from, std::size_t width,
                     std::size_t height, cudaMemcpyKind kind) {
    return copyCall(name, waits,
                    fmt::format("{} x {} rows, pitches {} from {}, {}", bytesText(width), height, to.pitch, from.pitch,
                                kindName(kind)),
                    [&] { copyStated(to, from, {width, height, 1}, kind, CopyShape::Rows, width); });
}

Stated sideOf3D(cudaArray_t array, const cudaPitchedPtr& pointer, const cudaPos& position, std::string_view prefix) {
    for (const Address member : {addressOf(array), addressOf(pointer.ptr), position.x}) {
        if (looksUninitialized(&member))
            throw Refusal{cudaErrorInvalidValue,
                          "the cudaMemcpy3DParms was never cleared, so the members that are not set hold leftovers. "
                          "Declare it with = {}",
                          FindingId::DescriptorUncleared};
    }
    if ((array == nullptr) == (pointer.ptr == nullptr))
        throw Refusal{.cause = fmt::format("exactly one of {0}Array and {0}Ptr must be set, and {1}", prefix,
                                           array == nullptr ? "neither is" : "both are"),
                      .mayFollow = array == nullptr};
    if (array == nullptr) return {pointer.ptr, pointer.pitch, pointer.ysize, {}, {position.x, position.y, position.z}};
    const StorageFormat& storage = arrayFor(array, prefix == "src" ? source : destination).storage;
    return {.array = array, .position = {storage.rowBytes(position.x), storage.rows(position.y), position.z}};
}

void copy3D(const cudaMemcpy3DParms& copy) {
    const Stated from = sideOf3D(copy.srcArray, copy.srcPtr, copy.srcPos, "src");
    const Stated to = sideOf3D(copy.dstArray, copy.dstPtr, copy.dstPos, "dst");
    Extent box{copy.extent.width, copy.extent.height, copy.extent.depth};
    if (const auto array = to.array ? to.array : from.array) {
        const StorageFormat& storage = arrayFor(*array, "the array").storage;
        box = {storage.rowBytes(box[0]), storage.rows(box[1]), box[2]};
        // A width in bytes also outgrows the pitch, but the width is the cause.
        const Stated& memory = to.array ? from : to;
        if (memory.pitch >= copy.extent.width && !isEmpty(box))
            requireInside(arrayFor(*array, "the array"), to.array ? to : from, "the array", box);
    }
    if (box[0] != 0 && isEmpty(box)) {
        recorder().report({.id = FindingId::CopyExtentMismatch,
                           .place = callPlace(),
                           .message = fmt::format("{} copies nothing and reports success, because the extent's {} is "
                                                  "0. An array's unused side is 0, but a copy's must be 1",
                                                  callName(), box[1] == 0 ? "height" : "depth"),
                           .stopsWork = true,
                           .member = "extent"});
    }
    copyStated(to, from, box, copy.kind, CopyShape::Rows, copy.extent.width);
}

Variable& symbolAt(const void* symbol) {
    Variable* const variable = variableAt(addressOf(symbol));
    if (variable == nullptr || variable->range.first != addressOf(symbol) || variable->kind == MemoryKind::Pinned)
        reject(cudaErrorInvalidSymbol, "the symbol is no __device__ or __constant__ variable. Pass the variable "
                                       "itself: with no &, no quotes and no cast");
    return *variable;
}

Side symbolSide(const void* symbol, std::size_t offset) {
    if (globalsAreTrusted && variableAt(addressOf(symbol)) == nullptr)
        return {{addressOf(symbol) + offset, MemoryKind::Variable}};
    const Variable& variable = symbolAt(symbol);
    Side side{{variable.range.first,
               MemoryKind::Variable,
               nullptr,
               variable.range.bytes,
               {{variable.declaredAt, fmt::format("{} is declared here", variable.name)}}},
              variable.name};
    advance(side, {offset, 0, 0});
    return side;
}

cudaError_t copySymbol(bool toSymbol, const void* symbol, const void* memory, std::size_t bytes, std::size_t offset,
                       cudaMemcpyKind kind, bool waits) {
    const std::string arguments = fmt::format("{} at {}, {}", bytesText(bytes), offset, kindName(kind));
    return copyCall(toSymbol ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol", waits, arguments, [&] {
        Side to = symbolSide(symbol, offset);
        checkKind(kind, toSymbol, !toSymbol);
        if (bytes == 0) return;
        const std::string_view role = toSymbol ? source : destination;
        Side from{identify(memory, role), role};
        if (!toSymbol) std::swap(to, from);
        checkDirection(to, from, kind);
        copyBox(to, from, {bytes, 1, 1}, CopyShape::Flat);
        if (Variable* const variable = variableAt(addressOf(symbol)); variable != nullptr && toSymbol)
            variable->awaitsValue = false;
    });
}

cudaError_t fillCall(std::string_view name, const Stated& to, int byte, const Extent& box, CopyShape shape) {
    const cudaError_t status =
        call(name, fmt::format("{}, {} x {} x {}, pitch {}", byte, bytesText(box[0]), box[1], box[2], to.pitch),
             Timing::Queued, [&] {
                 if (isEmpty(box)) return;
                 // Unlike a copy, a fill never blames the pitch by name.
                 if (shape == CopyShape::Rows) checkPitch(to, destination, box, 0);
                 const Side side = sideOf(to, destination, box, shape);
                 requireCudaMemory(side.pointee, destination, "The host's memory is cleared with memset");
                 fillBox(side, static_cast<std::uint8_t>(byte), box, shape);
             });
    forgetDescriptions();
    return status;
}

} // namespace

cudaError_t texelscopeMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, bool waits) {
    return copyFlat("cudaMemcpy", waits, {to}, {from}, bytes, kind);
}

cudaError_t texelscopeMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                    cudaMemcpyKind kind, bool waits) {
    return copyFlat("cudaMemcpyToArray", waits, inArray(to, x, y), {from}, bytes, kind);
}

cudaError_t texelscopeMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                      cudaMemcpyKind kind, bool waits) {
    return copyFlat("cudaMemcpyFromArray", waits, {to}, inArray(from, x, y), bytes, kind);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t x, size_t y,
                                   size_t bytes, cudaMemcpyKind kind) {
    return copyFlat("cudaMemcpyArrayToArray", true, inArray(to, toX, toY), inArray(from, x, y), bytes, kind);
}

cudaError_t texelscopeMemcpy2D(void* to, size_t toPitch, const void* from, size_t pitch, size_t width, size_t height,
                               cudaMemcpyKind kind, bool waits) {
    return copyRows("cudaMemcpy2D", waits, {to, toPitch}, {from, pitch}, width, height, kind);
}

cudaError_t texelscopeMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                                      size_t height, cudaMemcpyKind kind, bool waits) {
    return copyRows("cudaMemcpy2DToArray", waits, inArray(to, x, y), {from, pitch}, width, height, kind);
}

cudaError_t texelscopeMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                        size_t width, size_t height, cudaMemcpyKind kind, bool waits) {
    return copyRows("cudaMemcpy2DFromArray", waits, {to, pitch}, inArray(from, x, y), width, height, kind);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t x, size_t y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
    return copyRows("cudaMemcpy2DArrayToArray", true, inArray(to, toX, toY), inArray(from, x, y), width, height, kind);
}

cudaError_t texelscopeMemcpy3D(const cudaMemcpy3DParms* copy, bool waits) {
    const cudaMemcpy3DParms shown = copy != nullptr ? *copy : cudaMemcpy3DParms{};
    const std::string arguments =
        fmt::format("extent {} x {} x {}, to {} {} {}, {}", shown.extent.width, shown.extent.height, shown.extent.depth,
                    shown.dstPos.x, shown.dstPos.y, shown.dstPos.z, kindName(shown.kind));
    return copyCall("cudaMemcpy3D", waits, arguments, [&] { copy3D(required(copy, "its argument")); });
}

cudaError_t texelscopeMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                                     cudaMemcpyKind kind, bool waits) {
    return copySymbol(true, symbol, from, bytes, offset, kind, waits);
}

cudaError_t texelscopeMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                       bool waits) {
    return copySymbol(false, symbol, to, bytes, offset, kind, waits);
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return call("cudaGetSymbolAddress", "", Timing::Queued, [&] {
        symbolAt(symbol).addressWasAsked = true;
        symbolAt(symbol).awaitsValue = false;
        required(pointer, "the first argument") = const_cast<void*>(symbol);
    });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return call("cudaGetSymbolSize", "", Timing::Queued,
                [&] { required(bytes, "the first argument") = symbolAt(symbol).range.bytes; });
}

cudaError_t texelscopeMemset(void* to, int byte, size_t bytes) {
    return fillCall("cudaMemset", {to}, byte, {bytes, 1, 1}, CopyShape::Flat);
}

cudaError_t texelscopeMemset2D(void* to, size_t pitch, int byte, size_t width, size_t height) {
    return fillCall("cudaMemset2D", {to, pitch}, byte, {width, height, 1}, CopyShape::Rows);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent) {
    return fillCall("cudaMemset3D", {to.ptr, to.pitch, to.ysize}, byte, {extent.width, extent.height, extent.depth},
                    CopyShape::Rows);
}
