#include "program/runtime/calls.hpp"
#include "program/runtime/transfer.hpp"

namespace texelscope::runtime {

namespace {

/// A short copy may be the first of several pieces. This has its finding, by the address where the next would start.
std::map<Address, std::size_t>& shortCopies() { return immortal<std::map<Address, std::size_t>>(); }

std::size_t report(FindingId id, const Side& side, const std::string& message) {
    return recorder().report({.id = id,
                              .severity = Severity::Warning,
                              .place = callPlace(),
                              .message = fmt::format("{} {}", callName(), message),
                              .related = side.pointee.origin,
                              .member = !callName().starts_with("cudaMemcpy3D") ? ""
                                        : id == FindingId::CopyExtentMismatch   ? "extent"
                                        : side.role == "the source"             ? "srcPtr"
                                                                                : "dstPtr"});
}

void checkPitch(const Side& side, const Extent& box, CopyShape shape) {
    const std::string mistake = pitchMistake(
        side.pointee.block->rows, {side.role, side.pointee.offset(), side.pitch, side.slicePitch}, box, shape);
    if (!mistake.empty()) report(FindingId::CopyPitchMismatch, side, mistake);
}

/// The size of the elements that the width seems to count, or 0.
std::size_t countedElement(const Side& side, const Side* other, const Extent& box, CopyShape shape) {
    const Block& block = *side.pointee.block;
    const std::size_t typed =
        other != nullptr && other->pointee.type.bytes != 0 ? other->pointee.type.bytes : side.pointee.type.bytes;
    if (shape == CopyShape::Flat) {
        // Part of a buffer is often copied on purpose, but hardly between two that are both that much larger.
        // What a short fill leaves unfilled is reported if it is read, so that matters only where old values stay.
        const bool keepsOldValues = (*shadow::of(block.range.end() - 1) & shadow::filled) != 0;
        const bool otherIsAsLarge = other != nullptr ? other->pointee.bytesLeft == block.range.bytes : keepsOldValues;
        return box[0] > 1 && box[0] * typed == block.range.bytes && otherIsAsLarge ? typed : 0;
    }
    const Extent whole = side.array != nullptr ? side.array->box() : Extent{block.rows.rowBytes, block.rows.count, 1};
    const std::size_t ratio = widthRatio(whole, box);
    // A width that uses up the other side cannot be too small.
    if (other != nullptr && other->pointee.bytesLeft == other->reach(box)) return 0;
    if (side.array != nullptr)
        return ratio == side.array->storage.blockBytes && typed != 1 && box[0] > ratio ? ratio : 0;
    const bool fits = typed != 0 ? ratio == typed && box[0] != typed : isUsualElementSize(ratio);
    return fits ? ratio : 0;
}

void checkUnits(const Side& side, const Side* other, const Extent& box, CopyShape shape) {
    if (const auto earlier = shortCopies().find(side.pointee.address); earlier != shortCopies().end())
        recorder().withdraw(earlier->second);
    const bool fromStart =
        side.pointee.address == (side.array != nullptr ? side.array->texels.first : side.pointee.block->range.first);
    const std::size_t element = fromStart ? countedElement(side, other, box, shape) : 0;
    if (element <= 1) return;
    shortCopies()[side.pointee.address + box[0]] =
        report(FindingId::CopyExtentMismatch, side, widthInElements(side.role, box, shape, element));
}

} // namespace

bool checkAllocatedWidth(Address address, std::size_t copiedWidth) {
    const BlockPointer block = blockAround(address);
    if (!block || block->rows.pitch == 0 || copiedWidth == block->rows.pitch || copiedWidth <= block->rows.rowBytes ||
        copiedWidth % block->rows.rowBytes != 0)
        return false;
    block->rowsAreShort = true;
    recorder().report(
        {.id = FindingId::CopyExtentMismatch,
         .place = block->allocatedAt,
         .message = fmt::format("this allocates rows of {}, but rows of {} are copied. The width counts bytes, not "
                                "elements, so multiply it by {}",
                                bytesText(block->rows.rowBytes), copiedWidth, copiedWidth / block->rows.rowBytes),
         .related = {{callPlace(), "the rows are copied here"}},
         .stopsWork = true});
    return true;
}

void checkLayout(const Side& side, const Side* other, const Extent& box, CopyShape shape) {
    if (!side.pointee.block) return;
    checkPitch(side, box, shape);
    checkUnits(side, other, box, shape);
}

} // namespace texelscope::runtime
