#pragma once

// Inline, so that each hook compiles it for its own width of vector.

#include "emulator/device/worker.hpp"

#include <cstring>

namespace texelscope::emulator {

/// Lanes that follow each other, or that repeat one.
struct LaneRun {
    unsigned first = 0;
    unsigned count = 1;
    bool repeats = false;

    /// Takes it out of the addresses' lanes.
    [[gnu::always_inline]] explicit LaneRun(LaneAddresses& addresses)
        : first(static_cast<unsigned>(std::countr_zero(addresses.lanes))) {
        const std::uint32_t following = addresses.follows >> first >> 1;
        const std::uint32_t repeating = addresses.repeats >> first >> 1;
        repeats = (repeating & 1) != 0;
        count += static_cast<unsigned>(std::countr_one(repeats ? repeating : following));
        addresses.lanes &= static_cast<std::uint32_t>(~std::uint64_t{0} << (first + count));
    }
};

/// Whole vectors at a time, since the kernel's own loads would stall on narrower stores. It may write past the end.
[[gnu::always_inline]] inline void copyInVectors(std::byte* to, const Range& from) {
    using Vector = std::uint8_t __attribute__((vector_size(lineBytes), aligned(1), may_alias));
    // The next page may not exist.
    if ((from.end() - 1) % pageBytes >= pageBytes - lineBytes && from.bytes % lineBytes != 0) [[unlikely]] {
        std::memcpy(to, at(from.first), from.bytes);
        return;
    }
    for (std::size_t done = 0; done < from.bytes; done += lineBytes) {
        *reinterpret_cast<Vector*>(to + done) = *at<Vector>(from.first + done);
        // Or the compiler would make this loop a call.
        asm("");
    }
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline void repeatValue(std::byte* to, Address from, std::size_t bytes, unsigned count) {
    if constexpr (Bytes == 4 || Bytes == 8) {
        using Word = std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>;
        using Vector [[gnu::vector_size(lineBytes), gnu::aligned(1), gnu::may_alias]] = Word;
        Word word = 0;
        std::memcpy(&word, at(from), Bytes);
        const Vector all = Vector{} + word;
        for (std::size_t done = 0; done < count * Bytes; done += lineBytes) *reinterpret_cast<Vector*>(to + done) = all;
    } else {
        for (unsigned i = 0; i < count; ++i) std::memcpy(to + i * bytes, at(from), bytes);
    }
}

[[gnu::always_inline]] inline Lanes LaneMemory::lanesFrom(unsigned first, std::size_t bytesEach, bool shareBytes) const {
    return {&warps_.clock(), warps_.current(), first, static_cast<unsigned>(bytesEach), shareBytes};
}

[[gnu::always_inline]] inline void LaneMemory::beginAccess(const LaneAddresses& addresses,
                                                           texelscope_rt::LaneAccess form) {
    if (form.isVolatile || (addresses.lanes & ~warps_.lanesInStep()) != 0) [[unlikely]]
        checkOrderOfLanes(addresses.of, addresses.lanes, form.isVolatile);
}

template <Use Kind> [[gnu::always_inline]] inline void LaneMemory::record(Variable& variable, Range range, const Lanes& lanes) {
    if (variable.lastBlind >= lanes.clock->lastBarrier) [[unlikely]] {
        worker_.launch->newlyMixedShared = static_cast<std::uint32_t>(&variable - variables_.data());
        warps_.giveUp();
    }
    variable.lastRecorded = lanes.clock->now;
    for (Address first = range.first, end = range.end(); first != end;) {
        const Range part{first, std::min(end, lineOf(first) + lineBytes) - first};
        const std::size_t line = (first - variable.range.first) / lineBytes;
        const std::uint64_t bits = bitsInLine(first, part.bytes);
        if (const std::uint64_t unwritten = bits & ~variable.written[line]; unwritten != 0) {
            if (Kind != Use::Write) warps_.giveUp();
            variable.written[line] |= bits;
            variable.unwrittenBytes -= static_cast<std::size_t>(std::popcount(unwritten));
        }
        if (variable.lines[line].add(Marks::of(Kind, bits), part, range.first, lanes)) warps_.giveUp();
        first = part.end();
    }
}

template <Use Kind> [[gnu::always_inline]] inline Range LaneMemory::checkShared(const Range& range, const Lanes& lanes) {
    const std::size_t index = (range.first - shared_.first) / SharedMemory::slotBytes;
    Variable& variable = variables_[index];
    const SyncClock& clock = *lanes.clock;
    if (!variable.range.holds(range.first, range.bytes)) warps_.giveUp();
    if (variable.blockStart != clock.blockStart) [[unlikely]]
        beginBlock(variable);
    if (Kind == Use::Write || variable.isMixed || variable.lastRecorded >= clock.lastBarrier ||
        (variable.lastBlind >= clock.lastBarrier && variable.blindUse != Kind)) {
        record<Kind>(variable, range, lanes);
        return {};
    }
    variable.lastBlind = clock.now;
    variable.blindUse = Kind;
    if (variable.unwrittenBytes == 0) return variable.range;
    for (Address first = range.first, end = range.end(); first != end;) {
        const std::size_t bytes = std::min(end, lineOf(first) + lineBytes) - first;
        if ((bitsInLine(first, bytes) & ~variable.written[(first - variable.range.first) / lineBytes]) != 0)
            warps_.giveUp();
        first += bytes;
    }
    return {};
}

template <Use Kind> [[gnu::noinline]] void LaneMemory::checkSlowly(Range part, Address start, const Lanes& lanes) {
    Touches& touches = worker_.touches;
    if (warps_.stacks().contains(part.first)) return;
    if (touches.prepare(part.first, Kind) && touches.tryAdd<Kind>(part, start, lanes)) return;
    touches.learnFrom(part, Kind);
    warps_.giveUp();
}

template <Use Kind> [[gnu::always_inline]] inline Range LaneMemory::check(const Range& range, const Lanes& lanes) {
    if (shared_.contains(range.first)) return checkShared<Kind>(range, lanes);
    Touches& touches = worker_.touches;
    // A warp's bytes are fewer than a page's.
    Range part{range.first, std::min(range.bytes, pageBytes - range.first % pageBytes)};
    while (true) {
        if (!touches.tryAdd<Kind>(part, range.first, lanes)) [[unlikely]]
            checkSlowly<Kind>(part, range.first, lanes);
        if (part.end() == range.end()) return {};
        part = {part.end(), range.end() - part.end()};
    }
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline const std::byte* LaneMemory::read(LaneAddresses addresses, texelscope_rt::LaneAccess form,
                                                                std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    beginAccess(addresses, form);
    Range free;
    while (addresses.lanes != 0) {
        const LaneRun run(addresses);
        const Range range{addresses.of[run.first], run.repeats ? bytes : run.count * bytes};
        if ((range.first & form.alignmentMask) != 0) warps_.giveUp();
        if (!free.holds(range.first, range.bytes))
            free = check<Use::Read>(range, lanesFrom(run.first, bytes, run.repeats));
        std::byte* const to = values + run.first * bytes;
        if (run.count == 1) std::memcpy(to, at(range.first), bytes);
        else if (run.repeats) repeatValue<Bytes>(to, range.first, bytes, run.count);
        else if (run.count == warpLanes) return at(range.first);
        else copyInVectors(to, range);
    }
    return values;
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline void LaneMemory::write(LaneAddresses addresses, texelscope_rt::LaneAccess form,
                                                     const std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    beginAccess(addresses, form);
    while (addresses.lanes != 0) {
        const LaneRun run(addresses);
        const Range range{addresses.of[run.first], run.repeats ? bytes : run.count * bytes};
        const std::byte* const from = values + run.first * bytes;
        // Lanes that all write one value do not race.
        if (run.repeats && std::memcmp(from, from + bytes, (run.count - 1) * bytes) != 0) warps_.giveUp();
        if ((range.first & form.alignmentMask) != 0) warps_.giveUp();
        check<Use::Write>(range, lanesFrom(run.first, bytes, run.repeats));
        if (range.bytes == bytes) std::memcpy(at(range.first), from, bytes);
        else if (range.bytes % lineBytes == 0) copyInVectors(at(range.first), {addressOf(from), range.bytes});
        else std::memcpy(at(range.first), from, range.bytes);
    }
}

[[gnu::always_inline]] inline void LaneMemory::checkReadOfOne(Address address, std::uint32_t lanes,
                                                              texelscope_rt::LaneAccess form) {
    if (form.isVolatile || (lanes & ~warps_.lanesInStep()) != 0) [[unlikely]] {
        std::array<Address, warpLanes> all;
        all.fill(address);
        checkOrderOfLanes(all.data(), lanes, form.isVolatile);
    }
    if ((address & form.alignmentMask) != 0) warps_.giveUp();
    check<Use::Read>({address, form.bytes},
                     lanesFrom(static_cast<unsigned>(std::countr_zero(lanes)), form.bytes, !std::has_single_bit(lanes)));
}

} // namespace texelscope::emulator
