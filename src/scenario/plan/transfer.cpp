#include "scenario/plan/transfer.hpp"

#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

using Kind = TransferFault::Kind;
using Form = TransferSide::Form;

bool saysOnDevice(const Transfer& transfer, TransferEnd end) {
    const CopyDirection own = end == TransferEnd::Source ? CopyDirection::DeviceToHost : CopyDirection::HostToDevice;
    return !transfer.from || transfer.direction == own || transfer.direction == CopyDirection::DeviceToDevice;
}

bool isOneRow(const Transfer& transfer) { return transfer.stated[1] == 1 && transfer.box[2] == 1; }

bool hasPitch(const Transfer& transfer, const TransferSide& side) {
    return transfer.shape != TransferShape::Flat && side.form == Form::Pointer;
}

/// An array or a symbol is on the device, whatever the direction says.
std::optional<TransferFault> directionFault(const Transfer& transfer, TransferEnd end) {
    if (!magic_enum::enum_contains(transfer.direction)) return {{Kind::UnknownDirection, end}};
    if (transfer.direction == CopyDirection::Default || transfer.side(end).form == Form::Pointer ||
        saysOnDevice(transfer, end))
        return std::nullopt;
    return {{Kind::WrongDirection, end}};
}

/// The runtime's own check takes the numbers as they are stated, even where the width counts texels. Fills skip it.
std::optional<TransferFault> statedPitchFault(const Transfer& transfer, TransferEnd end) {
    const TransferSide& side = transfer.side(end);
    if (!transfer.from || !hasPitch(transfer, side) || isOneRow(transfer)) return std::nullopt;
    if (side.pitch < transfer.stated[0]) return {{Kind::PitchTooShort, end}};
    if (transfer.box[2] > 1 && side.rowsInSlice < transfer.box[1]) return {{Kind::SliceTooShort, end}};
    return std::nullopt;
}

std::optional<TransferFault> placeFault(const Transfer& transfer, TransferEnd end) {
    const TransferSide& side = transfer.side(end);
    if (!side.isUsable) return {{Kind::Unusable, end}};
    if (!side.arrayBox) return std::nullopt;
    const Extent& whole = *side.arrayBox;
    if (transfer.shape == TransferShape::Flat)
        return whole[2] > 1 ? std::optional(TransferFault{Kind::ArrayHasSlices, end}) : std::nullopt;
    for (std::size_t axis = 0; axis < whole.size(); ++axis) {
        if (side.position[axis] > whole[axis] || transfer.box[axis] > whole[axis] - side.position[axis])
            return {{Kind::OutsideArray, end, axis}};
    }
    if (side.isCompressed && (side.position[0] % side.blockBytes != 0 || transfer.box[0] % side.blockBytes != 0))
        return {{Kind::SplitsBlocks, end}};
    return std::nullopt;
}

/// A single row or slice needs no distance to the next. A copy may then give 0, and a fill any pitch at all.
std::optional<TransferFault> pitchFault(const Transfer& transfer, TransferEnd end) {
    const TransferSide& side = transfer.side(end);
    if (!hasPitch(transfer, side)) return std::nullopt;
    const bool fills = !transfer.from;
    const auto isShort = [&](std::size_t distance, std::size_t axis) {
        return distance < std::min(side.position[axis], tooLarge) + std::min(transfer.box[axis], tooLarge);
    };
    if (isShort(side.pitch, 0) && !(isOneRow(transfer) && (fills || side.pitch == 0)))
        return {{Kind::PitchTooShort, end}};
    if (transfer.shape == TransferShape::Slices && isShort(side.rowsInSlice, 1) && (fills || side.rowsInSlice != 0))
        return {{Kind::SliceTooShort, end}};
    return std::nullopt;
}

std::optional<TransferFault> hostPointerFault(const Transfer& transfer, TransferEnd end) {
    if (!saysOnDevice(transfer, end) || transfer.side(end).isKnownToCuda()) return std::nullopt;
    return {{Kind::HostPointer, end}};
}

std::optional<TransferFault> overrunFault(const Transfer& transfer, TransferEnd end) {
    if (!transfer.side(end).isKnownToCuda() || !spanOf(transfer, end).overruns()) return std::nullopt;
    return {{Kind::Overrun, end}};
}

} // namespace

std::string nameOf(CopyDirection direction) {
    const std::string_view name = magic_enum::enum_name(direction);
    return name.empty() ? std::to_string(static_cast<int>(direction)) : "cudaMemcpy" + std::string(name);
}

TransferSide arraySide(const StorageFormat& storage, const Extent& size, const Extent& position) {
    const Extent sides = atLeastOne(size);
    const Extent box{storage.rowBytes(sides[0]), storage.rows(sides[1]), sides[2]};
    return {.form = Form::Array,
            .kind = MemoryKind::Array,
            .position = position,
            .pitch = box[0],
            .rowsInSlice = box[1],
            .bytesLeft = saturatingProduct({box[0], box[1], box[2]}),
            .arrayBox = box,
            .blockBytes = storage.blockBytes,
            .isCompressed = storage.blockSide > 1};
}

const TransferSide* Transfer::opposite(TransferEnd end) const {
    if (!from) return nullptr;
    return end == TransferEnd::Source ? &to : &*from;
}

std::span<const TransferEnd> Transfer::ends() const {
    static constexpr std::array both{TransferEnd::Destination, TransferEnd::Source};
    return std::span(both).first(from ? 2 : 1);
}

void countInTexels(Transfer& transfer, const StorageFormat& storage) {
    transfer.box = {storage.rowBytes(transfer.stated[0]), storage.rows(transfer.stated[1]), transfer.stated[2]};
    for (TransferSide* side : {&transfer.to, &*transfer.from}) {
        if (side->form == Form::Pointer) side->position[0] = saturatingProduct({side->position[0], storage.blockBytes});
    }
}

TransferSpan spanOf(const Transfer& transfer, TransferEnd end) {
    const TransferSide& side = transfer.side(end);
    const auto [x, y, z] = side.position;
    const auto [rowBytes, rows, slices] = transfer.box;
    // The driver takes a 0 to mean "just enough".
    const bool infers = transfer.shape == TransferShape::Slices;
    TransferSpan span{.pitch = side.pitch == 0 && infers ? x + rowBytes : side.pitch};
    span.slicePitch = saturatingProduct({span.pitch, side.rowsInSlice == 0 && infers ? y + rows : side.rowsInSlice});
    const auto bytesTo = [&](std::size_t byte, std::size_t row, std::size_t slice) {
        return std::min(byte, tooLarge) + saturatingProduct({row, span.pitch}) +
               saturatingProduct({slice, span.slicePitch});
    };
    span.skipped = bytesTo(x, y, z);
    span.reach = bytesTo(rowBytes, rows - 1, slices - 1);
    if (side.bytesLeft) span.room = *side.bytesLeft - std::min(*side.bytesLeft, span.skipped);
    return span;
}

TransferVerdict judgeTransfer(const Transfer& transfer) {
    TransferVerdict verdict;
    const auto check = [&](auto findFault, std::string_view status) {
        for (const TransferEnd end : transfer.ends()) {
            const std::optional<TransferFault> fault = findFault(transfer, end);
            if (!fault) continue;
            if (verdict.faults.empty()) verdict.status = status;
            verdict.faults.push_back(*fault);
        }
    };
    // A plain copy of no bytes returns before CUDA looks at its kind.
    const bool hasArray = transfer.to.form == Form::Array || (transfer.from && transfer.from->form == Form::Array);
    if (transfer.isEmpty() && transfer.shape == TransferShape::Flat && !hasArray) return verdict;
    check(directionFault, invalidDirectionStatus);
    if (transfer.isEmpty()) return verdict;
    check(statedPitchFault, invalidPitchStatus);
    for (const auto findFault : {placeFault, pitchFault, hostPointerFault, overrunFault})
        check(findFault, invalidValueStatus);
    return verdict;
}

} // namespace texelscope
