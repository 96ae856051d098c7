#pragma once

// Moves the lanes' values between memory and the kernel's vectors, with no checks. A `Bytes` of 0 stands for any
// number.

#include "emulator/lockstep/lane_addresses.hpp"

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

/// Returns whether the run is the whole warp, whose values are best left where they are.
template <std::size_t Bytes>
[[gnu::always_inline]] inline bool loadRun(const LaneRun& run, std::size_t bytes, std::byte* values) {
    std::byte* const to = values + run.first * bytes;
    if (run.count == 1) std::memcpy(to, at(run.range.first), bytes);
    else if (run.repeats) repeatValue<Bytes>(to, run.range.first, bytes, run.count);
    else if (run.count == warpLanes) return true;
    else copyInVectors(to, run.range);
    return false;
}

[[gnu::always_inline]] inline void storeRun(const LaneRun& run, std::size_t bytes, const std::byte* values) {
    const Range& range = run.range;
    const std::byte* const from = values + run.first * bytes;
    if (range.bytes == bytes) std::memcpy(at(range.first), from, bytes);
    else if (range.bytes % lineBytes == 0) copyInVectors(at(range.first), {addressOf(from), range.bytes});
    else std::memcpy(at(range.first), from, range.bytes);
}

[[gnu::always_inline]] inline void gather(const Address* addresses, std::uint32_t lanes, std::size_t bytes,
                                          std::byte* values) {
    forEachLaneQuickly(lanes, [=](unsigned lane) __attribute__((always_inline)) {
        std::memcpy(values + lane * bytes, at(addresses[lane]), bytes);
    });
}

[[gnu::always_inline]] inline void scatter(const Address* addresses, std::uint32_t lanes, std::size_t bytes,
                                           const std::byte* values) {
    forEachLaneQuickly(lanes, [=](unsigned lane) __attribute__((always_inline)) {
        std::memcpy(at(addresses[lane]), values + lane * bytes, bytes);
    });
}

} // namespace texelscope::emulator
