#pragma once

#include "emulator/device/worker.hpp"
#include "emulator/lockstep/lane_moves.hpp"

namespace texelscope::emulator {

[[gnu::always_inline]] inline void LaneMemory::beginAccess(const Address* addresses, std::uint32_t lanes, Form form) {
    const bool isVolatile = form.role == texelscope_rt::LaneRole::Volatile;
    if (isVolatile || (lanes & ~warps_.lanesInStep()) != 0) [[unlikely]]
        checkOrderOfLanes(addresses, lanes, isVolatile);
}

template <Use Kind, bool Updates> [[gnu::noinline]] void LaneMemory::checkSlowly(LineAccess access) {
    Touches& touches = worker_.touches;
    const bool isAdded = touches.prepare(access.line, Kind) && touches.tryAdd<Kind, Updates>(access, warps_.running());
    // The run's end would show that too.
    if (Kind != Use::Read && wholeReads.isReadWhole(access.first())) warps_.giveUpLaunch();
    if (isAdded) return;
    if (const std::uint64_t repeated = Kind == Use::Write && !Updates ? repeatedBytes(access) : 0; repeated != 0) {
        access.bits &= ~repeated;
        if (touches.tryAdd<Kind>(access, warps_.running())) return;
    }
    touches.learnFrom(access, Kind);
    warps_.giveUp();
}

template <Use Kind, bool Updates> [[gnu::always_inline]] inline void LaneMemory::check(const LineAccess& access) {
    if (Updates && access.ofSeveralLanes != 0) warps_.giveUp();
    if (shared_.holds(access.line)) shared_.check<Kind, Updates>(access, warps_.running(), stores_);
    else if (!worker_.touches.tryAdd<Kind, Updates>(access, warps_.running())) [[unlikely]]
        checkSlowly<Kind, Updates>(access);
}

template <std::size_t Bytes, Use Kind, bool Updates>
TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* LaneMemory::accessRuns(const Address* addresses, LaneMasks masks,
                                                                         Form form, std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    while (masks.lanes != 0) {
        const LaneRun run(addresses, masks, bytes);
        if ((run.range.first & form.alignmentMask) != 0) warps_.giveUp();
        if (!shared_.holds(run.range.first)) prefetcher_.note(run.range);
        for (Address first = run.range.first, left = run.range.bytes; left != 0;) {
            const Range part{first, std::min(left, lineBytes - first % lineBytes)};
            check<Kind, Updates>(run.accessIn(part, bytes));
            first = part.end();
            left -= part.bytes;
        }
        if (Kind == Use::Read || Updates) {
            if (loadRun<Bytes>(run, bytes, values)) return at(run.range.first);
            continue;
        }
        // Lanes that all write one value do not race.
        const std::byte* const from = values + run.first * bytes;
        if (run.repeats && (stores_.isVolatile || std::memcmp(from, from + bytes, (run.count - 1) * bytes) != 0))
            warps_.giveUp();
        storeRun(run, bytes, values);
    }
    return values;
}

template <std::size_t Bytes, Use Kind, bool Updates>
TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* LaneMemory::accessScattered(const Address* addresses, LaneMasks masks,
                                                                              Form form, std::byte* values) {
    constexpr bool loads = Kind == Use::Read || Updates;
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    const std::uint32_t all = masks.lanes;
    while (Bytes == RowWithGaps::bytes && form.alignmentMask < Bytes && masks.lanes != 0) {
        const RowWithGaps row(addresses, masks);
        if (!row.isWorthTaking()) break;
        for (Address line = lineOf(row.start); line < row.start + warpLanes * bytes; line += lineBytes) {
            if (const LineAccess access = row.accessIn(line); access.bits != 0) check<Kind, Updates>(access);
        }
        if (!shared_.holds(row.start)) prefetcher_.note({row.start, warpLanes * bytes});
        if (!loads) scatter(addresses, row.lanes, bytes, values);
        masks.lanes &= ~row.lanes;
    }
    LanesInLine::Numbers room;
    while (masks.lanes != 0) {
        if (const unsigned lane = masks.firstLane(); !LanesInLine::canBeginAt(addresses[lane], bytes)) [[unlikely]] {
            accessRuns<Bytes, Kind, Updates>(addresses, LaneMasks(1U << lane), form, values);
            masks.lanes &= masks.lanes - 1;
            continue;
        }
        const LanesInLine inLine(addresses, masks, bytes, room);
        const LineAccess& access = inLine.access;
        if ((inLine.addressBits & form.alignmentMask) != 0) warps_.giveUp();
        if (!shared_.holds(access.line)) prefetcher_.note({access.line, 1});
        check<Kind, Updates>(access);
        if (loads) continue;
        scatter(addresses, inLine.lanes, bytes, values);
        if (access.ofSeveralLanes != 0 && !stores_.repeat(access.line, access.ofSeveralLanes)) warps_.giveUp();
    }
    if (loads) gather(addresses, all, bytes, values);
    return values;
}

template <std::size_t Bytes, Use Kind, bool Updates>
[[gnu::always_inline]] inline const std::byte* LaneMemory::access(const Address* addresses, LaneMasks masks, Form form,
                                                                  std::byte* values) {
    beginAccess(addresses, masks.lanes, form);
    return masks.isScattered() ? accessScattered<Bytes, Kind, Updates>(addresses, masks, form, values)
                               : accessRuns<Bytes, Kind, Updates>(addresses, masks, form, values);
}

template <std::size_t Bytes, unsigned Lanes>
[[gnu::always_inline]] inline const std::byte* LaneMemory::readRows(const Address* addresses, Form form,
                                                                    std::byte* values) {
    constexpr std::size_t rowBytes = Lanes * Bytes;
    const ReadWindow& window = windows_[form.site];
    for (unsigned lane = 0; lane < warpLanes; lane += Lanes) {
        const Range row{addresses[lane], rowBytes};
        if ((row.first & form.alignmentMask) != 0 || !window.admits(row)) return nullptr;
        if (!window.isShared) prefetcher_.note(row);
        if (Lanes == warpLanes) return at(row.first);
        copyInVectors(values + lane * Bytes, row);
    }
    return values;
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline const std::byte* LaneMemory::tryReadRows(const Address* addresses, LaneMasks masks,
                                                                       Form form, std::byte* values) {
    const ReadWindow& window = windows_[form.site];
    if (window.lastBarrier < warps_.clock().lastBarrier) return nullptr;
    if (masks.areRowsOf<warpLanes>()) return readRows<Bytes, warpLanes>(addresses, form, values);
    if (masks.areRowsOf<warpLanes / 2>()) return readRows<Bytes, warpLanes / 2>(addresses, form, values);
    return nullptr;
}

template <std::size_t Bytes>
TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte*
LaneMemory::readRunsInWindow(const Address* addresses, LaneMasks masks, Form form, std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    const ReadWindow& window = windows_[form.site];
    while (masks.lanes != 0) {
        const LaneRun run(addresses, masks, bytes);
        if ((run.range.first & form.alignmentMask) != 0 || !window.admits(run.range)) return nullptr;
        if (!window.isShared) prefetcher_.note(run.range);
        if (loadRun<Bytes>(run, bytes, values)) return at(run.range.first);
    }
    return values;
}

template <std::size_t Bytes>
TEXELSCOPE_FOR_EACH_VECTOR_WIDTH const std::byte* LaneMemory::gatherInWindow(const Address* addresses, LaneMasks masks,
                                                                             Form form, std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    if (!windows_[form.site].admitsEach(addresses, masks.lanes, bytes, form.alignmentMask)) return nullptr;
    gather(addresses, masks.lanes, bytes, values);
    return values;
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline const std::byte* LaneMemory::read(const Address* addresses, LaneMasks masks, Form form,
                                                                std::byte* values) {
    if (form.role == texelscope_rt::LaneRole::Update)
        return access<Bytes, Use::Write, true>(addresses, masks, form, values);
    const auto inWindow = [&]() __attribute__((always_inline)) {
        return masks.isScattered() ? gatherInWindow<Bytes>(addresses, masks, form, values)
                                   : readRunsInWindow<Bytes>(addresses, masks, form, values);
    };
    const ReadWindow& window = windows_[form.site];
    const std::byte* place = window.lastBarrier >= warps_.clock().lastBarrier ? inWindow() : nullptr;
    if (place != nullptr || masks.lanes == 0) return place != nullptr ? place : values;
    const Address first = addresses[masks.firstLane()];
    if (!window.closed.contains(first) && openWindow(first, form)) place = inWindow();
    return place != nullptr ? place : access<Bytes, Use::Read>(addresses, masks, form, values);
}

template <std::size_t Bytes>
TEXELSCOPE_FOR_EACH_VECTOR_WIDTH void LaneMemory::store(const Address* addresses, LaneMasks masks, Form form,
                                                        const std::byte* values) {
    const std::size_t bytes = Bytes != 0 ? Bytes : form.bytes;
    if (masks.isScattered()) {
        scatter(addresses, masks.lanes, bytes, values);
        return;
    }
    while (masks.lanes != 0) storeRun(LaneRun(addresses, masks, bytes), bytes, values);
}

template <std::size_t Bytes>
[[gnu::always_inline]] inline void LaneMemory::write(const Address* addresses, LaneMasks masks, Form form,
                                                     std::byte* values) {
    if (form.role == texelscope_rt::LaneRole::Update) {
        store<Bytes>(addresses, masks, form, values);
        return;
    }
    stores_ = {addresses, masks.lanes, values, form.bytes, form.role == texelscope_rt::LaneRole::Volatile};
    access<Bytes, Use::Write>(addresses, masks, form, values);
}

[[gnu::always_inline]] inline void LaneMemory::checkReadOfOne(Address address, std::uint32_t lanes, Form form) {
    const ReadWindow& window = windows_[form.site];
    if (window.lastBarrier < warps_.clock().lastBarrier || (address & form.alignmentMask) != 0 ||
        !window.admits({address, form.bytes}))
        checkReadOfOneCarefully(address, lanes, form);
}

} // namespace texelscope::emulator
