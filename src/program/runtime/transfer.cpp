#include "program/runtime/transfer.hpp"

#include "program/runtime/calls.hpp"
#include "program/runtime/heap.hpp"
#include "program/runtime/host_checks.hpp"
#include "program/runtime/ledger_keeping.hpp"

namespace texelscope::runtime {

namespace {

/// Why the bytes might not fit, where the numbers suggest it.
std::string overrunHint(const Side& side, const Side* other, const Extent& box) {
    const std::size_t left = *side.pointee.bytesLeft;
    const std::size_t element = side.pointee.type.bytes;
    if (element == left && element <= sizeof(std::vector<int>) &&
        side.pointee.type.kind == texelscope_rt::NumberKind::Unknown && !side.pointee.isKnownToCuda())
        return ". That is the size of a pointer or a vector itself, so drop the &, and give a vector's data()";
    if (element > 1 && left * element == side.reach(box))
        return ". Its size seems to count elements: an allocation wants bytes, so multiply by sizeof";
    if (box[1] > 1 && side.pitch > box[0] && left >= texelCount(box) && !side.pointee.isKnownToCuda())
        return fmt::format(". Its pitch is given as {}, but the host's rows seem to lie {} bytes apart{}", side.pitch,
                           box[0],
                           other != nullptr && other->pitch == side.pitch ? "; each side has a pitch of its own" : "");
    return "";
}

void requireRoom(const Side& side, const Side* other, const Extent& box) {
    if (!side.pointee.bytesLeft || side.reach(box) <= *side.pointee.bytesLeft) return;
    const std::string sizes = fmt::format("reaches {} into {}, which has only {}", bytesText(side.reach(box)),
                                          side.role, *side.pointee.bytesLeft);
    if (side.pointee.isKnownToCuda())
        throw Refusal{cudaErrorInvalidValue, fmt::format("it {}{}", sizes, overrunHint(side, other, box)),
                      FindingId::OutOfBounds, side.pointee.origin};
    recorder().report(
        {.id = FindingId::OutOfBounds,
         .place = callPlace(),
         .message = fmt::format("{} {}. CUDA cannot check the host's memory, so a real program touches whatever lies "
                                "behind it; here those bytes are left out{}",
                                callName(), sizes, overrunHint(side, other, box)),
         .related = side.pointee.origin});
}

std::size_t bytesThatFit(const Side& side, Address row, std::size_t wanted) {
    if (!side.pointee.bytesLeft) return wanted;
    const Address end = side.pointee.address + *side.pointee.bytesLeft;
    return std::min(wanted, end - std::min(end, row));
}

void markFilled(Address first, std::size_t bytes) {
    for (std::uint8_t& flags : std::span(shadow::of(first), bytes)) flags |= shadow::filled;
}

void carryFilled(Address to, Address from, std::size_t bytes) {
    std::uint8_t* const target = shadow::of(to);
    const std::uint8_t* const source = shadow::of(from);
    for (std::size_t i = 0; i < bytes; ++i)
        target[i] = static_cast<std::uint8_t>((target[i] & ~shadow::filled) | (source[i] & shadow::filled));
}

void copyRow(const Side& to, Address target, const Side& from, Address source, std::size_t bytes) {
    const std::size_t written = bytesThatFit(to, target, bytes);
    const std::size_t read = bytesThatFit(from, source, written);
    std::memmove(at(target), at(source), read);
    std::memset(at(target + read), 0, written - read);
    const bool toDevice = deviceMemory.contains(target);
    if (toDevice && from.pointee.hasFlags()) carryFilled(target, source, written);
    else if (toDevice) markFilled(target, written);
    else if (from.pointee.hasFlags()) watchUnfilled({target, written}, source, *from.pointee.block);
}

/// An array of pointers to rows is not a matrix, though it is indexed like one.
void checkRowPointers(const Side& from, const Extent& box) {
    const bool mayHoldPointers =
        from.pointee.type.kind == texelscope_rt::NumberKind::Unknown && !from.pointee.isKnownToCuda();
    if (!mayHoldPointers || box[1] == 1 ||
        bytesThatFit(from, from.row(0, 0), 2 * sizeof(Address)) < 2 * sizeof(Address) ||
        from.reach(box) < 2 * sizeof(Address))
        return;
    std::array<Address, 2> rows{};
    std::memcpy(rows.data(), at(from.row(0, 0)), sizeof rows);
    if (!std::ranges::all_of(
            rows, [](Address row) { return heapMemory.contains(row) && heapHeaderAt(row).data().first == row; }))
        return;
    recorder().report(
        {.id = FindingId::HostPointerOnDevice,
         .place = callPlace(),
         .message =
             fmt::format("{} copies the host's pointers to the rows, and not the rows. A matrix made of separate "
                         "rows is not one stretch of memory, so the device gets addresses that it cannot use. Keep the "
                         "values in one block on the host, or copy row by row",
                         callName()),
         .related = {{{{heapHeaderAt(rows[0]).allocatedAt}}, "a row is allocated here"}}});
}

void noteWrite(const Side& to, const Side* from, const Extent& box) {
    if (!to.pointee.block) return;
    Block& block = *to.pointee.block;
    ++block.version;
    if (from == nullptr) return;
    if (box[1] > 1 && to.array == nullptr) block.copiedPitch = to.pitch;
    block.source = {callPlace(),
                    from->pointee.kind == MemoryKind::Array ? std::nullopt : scalarTypeOf(from->pointee.type),
                    texelCount(box)};
}

void noteElement(const Side& side, const Side& other, const Extent& box) {
    if (!side.pointee.block || side.array != nullptr) return;
    if (box[1] > 1) side.pointee.block->viewedRows = {side.pitch, box[0]};
    for (const texelscope_rt::TypeFacts& facts : {other.pointee.type, side.pointee.type}) {
        const std::optional<ScalarType> scalar = scalarTypeOf(facts);
        if (scalar)
            side.pointee.block->element = {*scalar, std::clamp<std::size_t>(facts.bytes / facts.scalarBytes, 1, 4)};
    }
}

CopySide traced(const Side& side) {
    return {side.pointee.kind, side.pointee.block ? side.pointee.address : 0, side.pitch};
}

} // namespace

std::size_t Side::reach(const Extent& box) const {
    return saturatingProduct({box[2] - 1, slicePitch}) + saturatingProduct({box[1] - 1, pitch}) +
           std::min(box[0], tooLarge);
}

void copyBox(const Side& to, const Side& from, const Extent& box, CopyShape shape) {
    if (isMaskedBlock(to.pointee.address) || isMaskedBlock(from.pointee.address)) return;
    checkRowPointers(from, box);
    // What CUDA refuses comes first, since the host is then never touched.
    for (const bool ofCuda : {true, false}) {
        if (to.pointee.isKnownToCuda() == ofCuda) requireRoom(to, &from, box);
        if (from.pointee.isKnownToCuda() == ofCuda) requireRoom(from, &to, box);
    }
    checkLayout(to, &from, box, shape);
    checkLayout(from, &to, box, shape);
    forgetUnfilled({to.pointee.address, to.reach(box)});
    for (std::size_t z = 0; z < box[2]; ++z) {
        for (std::size_t y = 0; y < box[1]; ++y) copyRow(to, to.row(y, z), from, from.row(y, z), box[0]);
    }
    noteWrite(to, &from, box);
    noteElement(to, from, box);
    noteElement(from, to, box);
    enterTransfer(to, &from, box);
    recorder().add(recorder().trace.copies, {{callPlace()}, traced(from), traced(to), box});
}

void fillBox(const Side& to, std::uint8_t byte, const Extent& box, CopyShape shape) {
    if (isMaskedBlock(to.pointee.address)) return;
    requireRoom(to, nullptr, box);
    checkLayout(to, nullptr, box, shape);
    for (std::size_t z = 0; z < box[2]; ++z) {
        for (std::size_t y = 0; y < box[1]; ++y) {
            std::memset(at(to.row(y, z)), byte, box[0]);
            if (to.pointee.hasFlags()) markFilled(to.row(y, z), box[0]);
        }
    }
    noteWrite(to, nullptr, box);
    enterTransfer(to, nullptr, box);
}

} // namespace texelscope::runtime
