#include "emulator/checks/layout_checks.hpp"

#include "emulator/device/device.hpp"
#include "emulator/device/filled.hpp"
#include "trace/layout.hpp"

namespace texelscope::emulator {

namespace {

/// The size of the elements that the width seems to count, or 0.
std::size_t countedElement(const QueuedTransfer& queued, TransferEnd end) {
    const Transfer& transfer = queued.transfer;
    const Extent& box = transfer.box;
    const TransferSide& side = transfer.side(end);
    const Block& block = *queued.pointeeAt(end).block;
    const TransferEnd otherEnd = end == TransferEnd::Source ? TransferEnd::Destination : TransferEnd::Source;
    const TransferSpan other = transfer.from ? spanOf(transfer, otherEnd) : TransferSpan();
    const std::size_t otherRoom = other.room.value_or(tooLarge);
    const std::size_t otherTyped = queued.pointeeAt(otherEnd).type.bytes;
    const std::size_t typed = otherTyped != 0 ? otherTyped : queued.pointeeAt(end).type.bytes;
    if (transfer.shape == TransferShape::Flat) {
        // Part of a buffer is often copied on purpose, but hardly between two that are both that much larger.
        // What a short fill leaves unfilled is reported if it is read, so that matters only where old values stay.
        const bool keepsOldValues = filled::has(block.range.end() - 1);
        const bool otherIsAsLarge = transfer.from ? otherRoom == block.range.bytes : keepsOldValues;
        if (box[0] <= 1 || box[0] * typed != block.range.bytes || !otherIsAsLarge) return 0;
        const bool takesAllValues =
            end == TransferEnd::Source && !keepsOldValues && !filled::has(block.range.first + box[0]);
        return takesAllValues ? 0 : typed;
    }
    const std::size_t ratio = widthRatio(side.arrayBox.value_or(Extent{block.rows.rowBytes, block.rows.count, 1}), box);
    // A width that uses up the other side cannot be too small.
    if (otherRoom == other.reach) return 0;
    if (side.arrayBox && ratio != 0 && side.blockBytes % ratio == 0 && otherRoom == texelCount(*side.arrayBox))
        return ratio;
    if (side.arrayBox) return ratio == side.blockBytes && typed != 1 && box[0] > ratio ? ratio : 0;
    const bool fits = typed != 0 ? ratio == typed && box[0] != typed : isUsualElementSize(ratio);
    return fits ? ratio : 0;
}

} // namespace

bool hasShortRows(const QueuedTransfer& queued, TransferEnd end) {
    const BlockPointer& block = queued.pointeeAt(end).block;
    if (!block || block->rows.pitch == 0 || queued.transfer.shape == TransferShape::Flat) return false;
    const std::size_t width = queued.transfer.box[0];
    return width != block->rows.pitch && width > block->rows.rowBytes && width % block->rows.rowBytes == 0;
}

void LayoutChecks::checkEmpty(const Transfer& transfer) {
    Recorder& recorder = device_.recorder;
    const auto [entry, isNew] = emptyCopies_.try_emplace(recorder.callPlace().addresses);
    std::optional<std::size_t>& observation = entry->second;
    if (transfer.isEmpty() && (isNew || observation)) observation = recorder.observeInCall(seen::EmptyCopy{transfer});
    else if (observation) recorder.factAt<seen::EmptyCopy>(*observation).isSometimesFull = true;
}

void LayoutChecks::checkStatedSizes(const QueuedTransfer& queued) {
    const Transfer& transfer = queued.transfer;
    Recorder& recorder = device_.recorder;
    if (transfer.shape != TransferShape::Flat) checkEmpty(transfer);
    if (transfer.isEmpty()) return;
    for (const TransferEnd end : transfer.ends()) {
        if (!hasShortRows(queued, end)) continue;
        Block& block = *queued.pointeeAt(end).block;
        block.rowsAreShort = true;
        recorder.observe(seen::ShortRows{block.rows.rowBytes, transfer.box[0], recorder.callPlace()},
                         block.allocatedAt);
    }
}

/// An array of pointers to rows is not a matrix, though it is indexed like one.
bool LayoutChecks::checkRowPointers(const QueuedTransfer& queued) {
    if (!queued.transfer.from || queued.transfer.box[1] == 1) return false;
    const TransferRows from(queued, TransferEnd::Source);
    std::array<Address, 2> rows{};
    if (from.pointee.type.kind != texelscope_rt::NumberKind::Unknown || from.pointee.isKnownToCuda() ||
        from.fitting(from.first(), from.span.reach) < sizeof rows)
        return false;
    std::memcpy(rows.data(), at(from.first()), sizeof rows);
    const auto startsBlock = [](Address row) {
        return heapMemory.contains(row) && heapHeaderAt(row).data().first == row;
    };
    if (!std::ranges::all_of(rows, startsBlock)) return false;
    device_.recorder.observeInCall(seen::CopiedRowPointers{device_.modules.placeOf(heapHeaderAt(rows[0]).allocatedAt)});
    return true;
}

void LayoutChecks::checkUnits(const QueuedTransfer& queued, TransferEnd end) {
    Recorder& recorder = device_.recorder;
    const TransferRows rows(queued, end);
    if (const auto continued = shortCopies_.extract(rows.first())) {
        for (const std::size_t copy : continued.mapped())
            recorder.factAt<seen::WidthInElements>(copy).isContinued = true;
    }
    // A mipmap's level starts inside its block.
    const Address start =
        rows.pointee.kind == MemoryKind::Array ? rows.pointee.address : rows.pointee.block->range.first;
    const std::size_t element = rows.first() == start ? countedElement(queued, end) : 0;
    if (element <= 1) return;
    const std::optional<TexelFormat>& texel = rows.pointee.block->element;
    const bool lacksChannels =
        rows.pointee.kind == MemoryKind::Array && texel && texel->channels == element && texel->bytes() != element;
    shortCopies_[start + queued.transfer.box[0]].insert(recorder.observeInCall(
        seen::WidthInElements{queued.transfer, end, rows.pointee.seen, element, false, lacksChannels}));
}

void LayoutChecks::checkAccepted(const QueuedTransfer& queued) {
    for (const TransferEnd end : queued.transfer.ends()) {
        const TransferRows rows(queued, end);
        if (!rows.pointee.block) continue;
        const std::size_t offset = rows.first() - rows.pointee.block->range.first;
        if (auto misplaced = misplacedRows(queued.transfer, end, rows.pointee.seen, offset))
            device_.recorder.observeInCall(std::move(*misplaced));
        checkUnits(queued, end);
    }
}

} // namespace texelscope::emulator
