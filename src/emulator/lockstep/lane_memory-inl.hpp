#pragma once

// Inline, so that each hook compiles it for its own width of vector.

#include "emulator/device/worker.hpp"
#include "emulator/os/vectors.hpp"

#include <cstring>

namespace texelscope::emulator {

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

/// With a fixed count where all lanes take part, so that the loop can be unrolled or made in vectors.
template <class Visit> [[gnu::always_inline]] inline void forEachLaneQuickly(std::uint32_t lanes, Visit visit) {
    if (lanes == ~0U) {
        for (unsigned lane = 0; lane < warpLanes; ++lane) visit(lane);
    } else {
        for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
    }
}

[[gnu::always_inline]] inline bool LaneMemory::Window::admitsEach(const LaneAddresses& addresses, std::size_t bytes,
                                                                  Address alignmentMask) const {
    Address farthest = 0;
    Address addressBits = 0;
    forEachLaneQuickly(addresses.lanes, [&](unsigned lane) {
        farthest = std::max(farthest, addresses.of[lane] - range.first);
        addressBits |= addresses.of[lane];
    });
    if ((addressBits & alignmentMask) != 0 || range.bytes < bytes || farthest > range.bytes - bytes) return false;
    if (written == nullptr) return true;
    std::uint64_t unwritten = 0;
    if (std::has_single_bit(bytes) && addressBits % bytes == 0) {
        forEachLaneQuickly(addresses.lanes, [&](unsigned lane) {
            const Address offset = addresses.of[lane] - range.first;
            unwritten |= ~written[offset / lineBytes] >> offset % lineBytes;
        });
        return (unwritten & bitsInLine(0, bytes)) == 0;
    }
    forEachLane(addresses.lanes, [&](unsigned lane) { unwritten |= admits({addresses.of[lane], bytes}) ? 0U : 1U; });
    return unwritten == 0;
}

[[gnu::always_inline]] inline void LaneMemory::beginAccess(const LaneAddresses& addresses,
                                                           texelscope_rt::LaneAccess form) {
    if (form.isVolatile || (addresses.lanes & ~warps_.lanesInStep()) != 0) [[unlikely]]
        checkOrderOfLanes(addresses.of, addresses.lanes, form.isVolatile);
}

template <Use Kind> [[gnu::noinline]] void LaneMemory::checkSlowly(LineAccess access, const LaneStores& stores) {
    Touches& touches = worker_.touches;
    const RunningWarp warp = warps_.running();
    if (warps_.stacks().contains(access.line)) return;
    // The run's end would show that too.
    if (Kind != Use::Read && wholeReads.isReadWhole(access.first())) {
        touches.prepare(access.line, Kind);
        touches.tryAdd<Kind>(access, warp);
        warps_.giveUp();
    }
    if (touches.prepare(access.line, Kind) && touches.tryAdd<Kind>(access, warp)) return;
    if (const std::uint64_t repeated = Kind == Use::Write ? repeatedBytes(access, stores) : 0; repeated != 0) {
        access.bits &= ~repeated;
        if (touches.tryAdd<Kind>(access, warp)) return;
    }
    touches.learnFrom(access, Kind);
    warps_.giveUp();
}

template <Use Kind>
[[gnu::always_inline]] inline void LaneMemory::check(const LineAccess& access, const LaneStores& stores) {
    if (shared_.holds(access.line)) shared_.check<Kind>(access, warps_.running(), stores);
    else if (!worker_.touches.tryAdd<Kind>(access, warps_.running())) [[unlikely]] checkSlowly<Kind>(access, stores);
}

template <Use Kind>
[[gnu::always_inline]] inline void LaneMemory::check(const LanesInLine& lanes, texelscope_rt::LaneAccess form,
                                                     const LaneStores& stores) {
    if ((lanes.addressBits & form.alignmentMask) != 0) warps_.giveUp();
    if (!shared_.holds(lanes.access.line)) prefetcher_.note({lanes.access.line, 1});
    check<Kind>(lanes.access, stores);
}

template <Use Kind>
[[gnu::always_inline]] inline void LaneMemory::check(const LaneRun& run, std::size_t bytes,
                                                     texelscope_rt::LaneAccess form, const LaneStores& stores) {
    if ((run.range.first & form.alignmentMask) != 0) warps_.giveUp();
    if (!shared_.holds(run.range.first)) prefetcher_.note(run.range);
    for (Address first = run.range.first, left = run.range.bytes; left != 0;) {
        const Range part{first, std::min(left, lineBytes - first % lineBytes)};
        check<Kind>(run.accessIn(part, bytes), stores);
        first = part.end();
        left -= part.bytes;
    }
}

[[gnu::always_inline]] inline bool LaneMemory::openWindow(Address address, texelscope_rt::LaneAccess form) {
    if (form.site == 0) return false;
    Window& window = windows_[form.site];
    if (shared_.holds(address)) {
        const SharedPhases::Variable* const blind = shared_.blindAt(address, Use::Read, warps_.clock());
        if (blind == nullptr) return false;
        window = {blind->range, warps_.clock().lastBarrier,
                  blind->unwrittenBytes != 0 ? blind->written.data() : nullptr, true};
        return true;
    }
    if (window.closed.contains(address)) return false;
    const WholeReads::Buffer buffer = wholeReads.around(address);
    if (buffer.isReadWhole) window = {buffer.range, std::numeric_limits<std::uint64_t>::max()};
    else window = {.closed = buffer.range};
    return buffer.isReadWhole;
}

/// Returns whether the run is the whole warp, whose values are best left where they are.
template <std::size_t Bytes>
[[gnu::always_inline]] inline bool copyRun(const LaneRun& run, std::size_t bytes, std::byte* values) {
    std::byte* const to = values + run.first * bytes;
    if (run.count == 1) std::memcpy(to, at(run.range.first), bytes);
    else if (run.repeats) repeatValue<Bytes>(to, run.range.first, bytes, run.count);
    else if (run.count == warpLanes) return true;
    else copyInVectors(to, run.range);
    return false;
}

[[gnu::always_inline]] inline void gather(const LaneAddresses& addresses, std::size_t bytes,
                                          std::byte* __restrict values) {
    forEachLaneQuickly(addresses.lanes,
                       [&](unsigned lane) { std::memcpy(values + lane * bytes, at(addresses.of[lane]), bytes); });
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline const std::byte*
LaneMemory::readInWindow(LaneAddresses addresses, texelscope_rt::LaneAccess form, std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    const Window& window = windows_[form.site];
    if (addresses.isScattered()) {
        if (!window.admitsEach(addresses, bytes, form.alignmentMask)) return nullptr;
        gather(addresses, bytes, values);
        return values;
    }
    while (addresses.lanes != 0) {
        const LaneRun run(addresses, bytes);
        if ((run.range.first & form.alignmentMask) != 0 || !window.admits(run.range)) return nullptr;
        if (!window.isShared) prefetcher_.note(run.range);
        if (copyRun<Bytes>(run, bytes, values)) return at(run.range.first);
    }
    return values;
}

template <std::size_t Bytes>
TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte*
LaneMemory::readCarefully(LaneAddresses addresses, texelscope_rt::LaneAccess form, std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    beginAccess(addresses, form);
    if (addresses.lanes != 0 && openWindow(addresses.of[addresses.firstLane()], form)) {
        if (const std::byte* const place = readInWindow<Bytes>(addresses, form, values)) return place;
    }
    for (const bool isScattered = addresses.isScattered(); addresses.lanes != 0;) {
        if (isScattered && LanesInLine::canBeginAt(addresses.of[addresses.firstLane()], bytes)) {
            const LanesInLine inLine(addresses, bytes);
            check<Use::Read>(inLine, form, {});
            gather({addresses.of, inLine.lanes}, bytes, values);
        } else {
            const LaneRun run(addresses, bytes);
            check<Use::Read>(run, bytes, form, {});
            if (copyRun<Bytes>(run, bytes, values)) return at(run.range.first);
        }
    }
    return values;
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline const std::byte* LaneMemory::read(LaneAddresses addresses, texelscope_rt::LaneAccess form,
                                                                std::byte* values) {
    const bool isOpen = windows_[form.site].lastBarrier >= warps_.clock().lastBarrier;
    const std::byte* const place = isOpen ? readInWindow<Bytes>(addresses, form, values) : nullptr;
    return place != nullptr ? place : readCarefully<Bytes>(addresses, form, values);
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline void LaneMemory::write(LaneAddresses addresses, texelscope_rt::LaneAccess form,
                                                     const std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    const LaneStores stores{addresses.of, addresses.lanes, values, bytes};
    beginAccess(addresses, form);
    for (const bool isScattered = addresses.isScattered(); addresses.lanes != 0;) {
        if (isScattered && LanesInLine::canBeginAt(addresses.of[addresses.firstLane()], bytes)) {
            const LanesInLine inLine(addresses, bytes);
            check<Use::Write>(inLine, form, stores);
            forEachLaneQuickly(inLine.lanes, [&](unsigned lane) {
                std::memcpy(at(addresses.of[lane]), values + lane * bytes, bytes);
            });
            const std::uint64_t ofSeveral = inLine.access.ofSeveralLanes;
            if (ofSeveral != 0 && !stores.repeat(inLine.access.line, ofSeveral)) warps_.giveUp();
            continue;
        }
        const LaneRun run(addresses, bytes);
        const Range& range = run.range;
        const std::byte* const from = values + run.first * bytes;
        // Lanes that all write one value do not race.
        if (run.repeats && std::memcmp(from, from + bytes, (run.count - 1) * bytes) != 0) warps_.giveUp();
        check<Use::Write>(run, bytes, form, stores);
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
