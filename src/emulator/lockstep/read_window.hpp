#pragma once

#include "emulator/lockstep/lane_addresses.hpp"

namespace texelscope::emulator {

/// Where one place in the code can read with no more than a look at the bounds.
struct alignas(lineBytes) ReadWindow {
    Range range;
    std::uint64_t lastBarrier = 0;          ///< it closes at any later one
    const std::uint64_t* written = nullptr; ///< a shared variable's, where that must be looked at too
    bool isShared = false;
    Range closed; ///< a buffer that has no window

    [[nodiscard, gnu::always_inline]] bool admits(const Range& bytes) const {
        if (!range.holds(bytes.first, bytes.bytes)) return false;
        if (written == nullptr) return true;
        for (std::size_t first = bytes.first - range.first, end = first + bytes.bytes;;) {
            const std::size_t next = std::min(end, lineOf(first) + lineBytes);
            if ((bitsInLine(first, next - first) & ~written[first / lineBytes]) != 0) return false;
            if (next == end) return true;
            first = next;
        }
    }

    [[nodiscard, gnu::always_inline]] bool admitsEach(const Address* addresses, std::uint32_t lanes, std::size_t bytes,
                                                      Address alignmentMask) const {
        Address farthest = 0;
        Address addressBits = 0;
        forEachLaneQuickly(lanes, [&, first = range.first](unsigned lane) __attribute__((always_inline)) {
            farthest = addresses[lane] - first > farthest ? addresses[lane] - first : farthest;
            addressBits |= addresses[lane];
        });
        if ((addressBits & alignmentMask) != 0 || range.bytes < bytes || farthest > range.bytes - bytes) return false;
        if (written == nullptr) return true;
        const bool staysInLines = std::has_single_bit(bytes) && addressBits % bytes == 0;
        std::uint64_t unwritten = 0;
        if (staysInLines) {
            forEachLaneQuickly(lanes, [&](unsigned lane) __attribute__((always_inline)) {
                const Address offset = addresses[lane] - range.first;
                unwritten |= ~written[offset / lineBytes] >> offset % lineBytes;
            });
        } else {
            forEachLane(lanes, [&](unsigned lane) { unwritten |= admits({addresses[lane], bytes}) ? 0U : 1U; });
        }
        return (unwritten & bitsInLine(0, bytes)) == 0;
    }
};

} // namespace texelscope::emulator
