#pragma once

// Inline, so that each hook compiles it for its own width of vector.

#include "emulator/device/worker.hpp"
#include "emulator/os/vectors.hpp"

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

[[gnu::always_inline]] inline bool hasAllBits(const std::uint64_t* bits, std::size_t first, std::size_t count) {
    for (const std::size_t end = first + count;;) {
        const std::size_t next = std::min(end, lineOf(first) + lineBytes);
        if ((bitsInLine(first, next - first) & ~bits[first / lineBytes]) != 0) return false;
        if (next == end) return true;
        first = next;
    }
}

[[gnu::always_inline]] inline bool LaneMemory::Window::admits(const Range& bytes) const {
    return range.holds(bytes.first, bytes.bytes) &&
           (written == nullptr || hasAllBits(written, bytes.first - range.first, bytes.bytes));
}

[[gnu::always_inline]] inline Lanes LaneMemory::lanesFrom(unsigned first, std::size_t bytesEach,
                                                          bool shareBytes) const {
    return {&warps_.clock(), warps_.current(), first, static_cast<unsigned>(bytesEach), shareBytes};
}

[[gnu::always_inline]] inline void LaneMemory::beginAccess(const LaneAddresses& addresses,
                                                           texelscope_rt::LaneAccess form) {
    if (form.isVolatile || (addresses.lanes & ~warps_.lanesInStep()) != 0) [[unlikely]]
        checkOrderOfLanes(addresses.of, addresses.lanes, form.isVolatile);
}

template <Use Kind>
[[gnu::always_inline]] inline void LaneMemory::record(Variable& variable, Range range, const Lanes& lanes) {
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

template <Use Kind>
[[gnu::always_inline]] inline const LaneMemory::Variable* LaneMemory::checkShared(const Range& range,
                                                                                  const Lanes& lanes) {
    const std::size_t index = (range.first - shared_.first) / SharedMemory::slotBytes;
    Variable& variable = variables_[index];
    const SyncClock& clock = *lanes.clock;
    if (!variable.range.holds(range.first, range.bytes)) warps_.giveUp();
    if (variable.blockStart != clock.blockStart) [[unlikely]]
        beginUse(variable);
    if (Kind == Use::Write || variable.isMixed || variable.lastRecorded >= clock.lastBarrier ||
        (variable.lastBlind >= clock.lastBarrier && variable.blindUse != Kind)) {
        record<Kind>(variable, range, lanes);
        return nullptr;
    }
    variable.lastBlind = clock.now;
    variable.blindUse = Kind;
    if (variable.unwrittenBytes != 0 &&
        !hasAllBits(variable.written.data(), range.first - variable.range.first, range.bytes))
        warps_.giveUp();
    return &variable;
}

template <Use Kind> [[gnu::noinline]] void LaneMemory::checkSlowly(Range part, Address start, const Lanes& lanes) {
    Touches& touches = worker_.touches;
    if (warps_.stacks().contains(part.first)) return;
    const bool isAdded = touches.prepare(part.first, Kind) && touches.tryAdd<Kind>(part, start, lanes);
    // The run's end would show that too.
    if (isAdded && (Kind == Use::Read || !wholeReads.isReadWhole(part.first))) return;
    if (!isAdded) touches.learnFrom(part, Kind);
    warps_.giveUp();
}

template <Use Kind> [[gnu::always_inline]] inline void LaneMemory::checkOther(const Range& range, const Lanes& lanes) {
    Touches& touches = worker_.touches;
    // A warp's bytes are fewer than a page's.
    Range part{range.first, std::min(range.bytes, pageBytes - range.first % pageBytes)};
    while (true) {
        if (!touches.tryAdd<Kind>(part, range.first, lanes)) [[unlikely]]
            checkSlowly<Kind>(part, range.first, lanes);
        if (part.end() == range.end()) return;
        part = {part.end(), range.end() - part.end()};
    }
}

[[gnu::always_inline]] inline void LaneMemory::checkRead(const Range& range, const Lanes& lanes,
                                                         texelscope_rt::LaneAccess form) {
    Window& window = windows_[form.site];
    if ((range.first & form.alignmentMask) != 0) warps_.giveUp();
    if (window.lastBarrier >= lanes.clock->lastBarrier && window.admits(range)) return;
    if (shared_.contains(range.first)) {
        const Variable* const blind = checkShared<Use::Read>(range, lanes);
        if (blind != nullptr && form.site != 0)
            window = {blind->range, lanes.clock->lastBarrier,
                      blind->unwrittenBytes != 0 ? blind->written.data() : nullptr, true};
        return;
    }
    prefetcher_.note(range);
    if (!window.closed.contains(range.first) && form.site != 0) [[unlikely]] {
        const WholeReads::Buffer buffer = wholeReads.around(range.first);
        if (buffer.isReadWhole) window = {buffer.range, std::numeric_limits<std::uint64_t>::max()};
        else window.closed = buffer.range;
        if (buffer.isReadWhole && window.admits(range)) return;
    }
    checkOther<Use::Read>(range, lanes);
}

/// Returns whether the run is the whole warp, whose values are best left where they are.
template <std::size_t Bytes>
[[gnu::always_inline]] inline bool copyRun(const LaneRun& run, const Range& range, std::size_t bytes,
                                           std::byte* values) {
    std::byte* const to = values + run.first * bytes;
    if (run.count == 1) std::memcpy(to, at(range.first), bytes);
    else if (run.repeats) repeatValue<Bytes>(to, range.first, bytes, run.count);
    else if (run.count == warpLanes) return true;
    else copyInVectors(to, range);
    return false;
}

template <std::size_t Bytes>
TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte*
LaneMemory::readCarefully(LaneAddresses addresses, texelscope_rt::LaneAccess form, std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    beginAccess(addresses, form);
    while (addresses.lanes != 0) {
        const LaneRun run(addresses);
        const Range range{addresses.of[run.first], run.repeats ? bytes : run.count * bytes};
        checkRead(range, lanesFrom(run.first, bytes, run.repeats), form);
        if (copyRun<Bytes>(run, range, bytes, values)) return at(range.first);
    }
    return values;
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline const std::byte* LaneMemory::read(LaneAddresses addresses, texelscope_rt::LaneAccess form,
                                                                std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    const Window& window = windows_[form.site];
    if (window.lastBarrier < warps_.clock().lastBarrier) return readCarefully<Bytes>(addresses, form, values);
    if ((addresses.follows | addresses.repeats) == 0) {
        // As a copy, which no value that is read can change.
        const Window own = window;
        for (; addresses.lanes != 0; addresses.lanes &= addresses.lanes - 1) {
            const auto lane = static_cast<std::size_t>(std::countr_zero(addresses.lanes));
            const Address address = addresses.of[lane];
            if ((address & form.alignmentMask) != 0 || !own.admits({address, bytes})) [[unlikely]]
                return readCarefully<Bytes>(addresses, form, values);
            std::memcpy(values + lane * bytes, at(address), bytes);
        }
        return values;
    }
    do {
        const LaneAddresses left = addresses;
        const LaneRun run(addresses);
        const Range range{addresses.of[run.first], run.repeats ? bytes : run.count * bytes};
        if ((range.first & form.alignmentMask) != 0 || !window.admits(range)) [[unlikely]]
            return readCarefully<Bytes>(left, form, values);
        if (!window.isShared) prefetcher_.note(range);
        if (copyRun<Bytes>(run, range, bytes, values)) return at(range.first);
    } while (addresses.lanes != 0);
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
        const Lanes lanes = lanesFrom(run.first, bytes, run.repeats);
        if (shared_.contains(range.first)) {
            checkShared<Use::Write>(range, lanes);
        } else {
            prefetcher_.note(range);
            checkOther<Use::Write>(range, lanes);
        }
        if (range.bytes == bytes) std::memcpy(at(range.first), from, bytes);
        else if (range.bytes % lineBytes == 0) copyInVectors(at(range.first), {addressOf(from), range.bytes});
        else std::memcpy(at(range.first), from, range.bytes);
    }
}

[[gnu::always_inline]] inline void LaneMemory::checkReadOfOne(Address address, std::uint32_t lanes,
                                                              texelscope_rt::LaneAccess form) {
    const Window& window = windows_[form.site];
    if (window.lastBarrier < warps_.clock().lastBarrier || (address & form.alignmentMask) != 0 ||
        !window.admits({address, form.bytes}))
        checkReadOfOneCarefully(address, lanes, form);
}

} // namespace texelscope::emulator
