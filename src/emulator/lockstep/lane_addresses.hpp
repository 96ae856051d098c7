#pragma once

#include "emulator/checks/line_history.hpp"

namespace texelscope::emulator {

/// Where each of a warp's lanes reads or writes. See texelscope/lockstep.h.
struct LaneAddresses {
    const Address* of = nullptr;
    std::uint32_t lanes = 0;
    std::uint32_t follows = 0;
    std::uint32_t repeats = 0;

    [[nodiscard]] unsigned firstLane() const { return static_cast<unsigned>(std::countr_zero(lanes)); }
    /// Whether there are too many runs to take one by one.
    [[nodiscard]] bool isScattered() const {
        constexpr int mostRuns = 5;
        return std::popcount(lanes & ~(follows | repeats)) > mostRuns;
    }
};

/// Lanes that follow each other, or that repeat one.
struct LaneRun {
    unsigned first = 0;
    unsigned count = 1;
    bool repeats = false;
    Range range;

    /// Takes it out of the addresses' lanes.
    [[gnu::always_inline]] LaneRun(LaneAddresses& addresses, std::size_t bytes) : first(addresses.firstLane()) {
        const std::uint32_t following = addresses.follows >> first >> 1;
        const std::uint32_t repeating = addresses.repeats >> first >> 1;
        repeats = (repeating & 1) != 0;
        count += static_cast<unsigned>(std::countr_one(repeats ? repeating : following));
        range = {addresses.of[first], repeats ? bytes : count * bytes};
        addresses.lanes &= static_cast<std::uint32_t>(~std::uint64_t{0} << (first + count));
    }

    /// For the part of it that lies in one line.
    [[nodiscard, gnu::always_inline]] LineAccess accessIn(const Range& part, std::size_t bytes) const {
        const Address line = lineOf(part.first);
        const std::uint64_t bits = bitsInLine(part.first, part.bytes);
        return {line, bits, repeats ? bits : 0, &laneNumbers[bytes][lineBytes + first * bytes + line - range.first]};
    }
};

/// Scattered lanes that come one after another and have all their bytes in the same line.
class LanesInLine {
public:
    [[nodiscard]] static bool canBeginAt(Address address, std::size_t bytes) {
        return address % lineBytes + bytes <= lineBytes;
    }

    /// Takes them out of the addresses' lanes.
    [[gnu::always_inline]] LanesInLine(LaneAddresses& addresses, std::size_t bytes)
        : lanes(addresses.lanes), addressBits(addresses.of[addresses.firstLane()]),
          access(LineAccess::ofLane(addresses.firstLane(), {addressBits, bytes})) {
        std::uint32_t left = lanes & (lanes - 1);
        for (; left != 0; left &= left - 1) {
            const auto lane = static_cast<unsigned>(std::countr_zero(left));
            const Address offset = addresses.of[lane] - access.line;
            if (offset > lineBytes - bytes) break;
            if (access.areNumbersKept) std::memcpy(numbers_.data(), access.numbers, lineBytes);
            access.areNumbersKept = false;
            std::memset(&numbers_[offset], static_cast<int>(lane), bytes);
            const std::uint64_t bits = bitsInLine(offset, bytes);
            access.ofSeveralLanes |= access.bits & bits;
            access.bits |= bits;
            addressBits |= offset;
        }
        if (!access.areNumbersKept) access.numbers = numbers_.data();
        lanes &= ~left;
        addresses.lanes = left;
    }
    LanesInLine(const LanesInLine&) = delete;
    LanesInLine& operator=(const LanesInLine&) = delete;

    std::uint32_t lanes;
    Address addressBits; ///< of all of them together, which shows their alignment
    LineAccess access;

private:
    std::array<std::uint8_t, lineBytes> numbers_;
};

/// What a warp's lanes write.
struct LaneStores {
    const Address* addresses = nullptr;
    std::uint32_t lanes = 0;
    const std::byte* values = nullptr;
    std::size_t bytes = 0;

    /// Whether each lane that touches these bits of a line has the value that is there. Such a write is no race.
    [[nodiscard]] bool repeat(Address line, std::uint64_t bits) const {
        bool isSame = true;
        forEachLane(lanes, [&](unsigned lane) {
            const Range own{addresses[lane], bytes};
            if (!own.overlaps({line, lineBytes})) return;
            const Range part = commonPart(own, {line, lineBytes});
            if ((bitsInLine(part.first, part.bytes) & bits) != 0)
                isSame = isSame && std::memcmp(at(own.first), values + lane * bytes, bytes) == 0;
        });
        return isSame;
    }
};

} // namespace texelscope::emulator
