#pragma once

#include "emulator/checks/line_history.hpp"

namespace texelscope::emulator {

/// The lanes that take part in an access, and how their bytes lie. See texelscope/lockstep.h.
class LaneMasks {
public:
    constexpr explicit LaneMasks(std::uint32_t all, std::uint32_t follows = 0, std::uint32_t repeats = 0)
        : lanes(all), links_(follows | std::uint64_t{repeats} << warpLanes) {}

    [[nodiscard]] std::uint32_t follows() const { return static_cast<std::uint32_t>(links_); }
    [[nodiscard]] std::uint32_t repeats() const { return static_cast<std::uint32_t>(links_ >> warpLanes); }
    [[nodiscard, gnu::always_inline]] unsigned firstLane() const { return static_cast<unsigned>(__builtin_ctz(lanes)); }
    /// Whether there are too many runs to take one by one.
    [[nodiscard, gnu::always_inline]] bool isScattered() const {
        constexpr int mostRuns = 5;
        return __builtin_popcount(lanes & ~(follows() | repeats())) > mostRuns;
    }
    /// Whether the whole warp lies in rows of so many lanes, as in most blocks.
    template <unsigned Lanes> [[nodiscard, gnu::always_inline]] bool areRowsOf() const {
        constexpr std::uint32_t firstLanes = ~0U / static_cast<std::uint32_t>((std::uint64_t{1} << Lanes) - 1);
        return lanes == ~0U && (follows() | firstLanes) == ~0U;
    }

    std::uint32_t lanes;

private:
    std::uint64_t links_; ///< as one number, so that it travels in a register
};

/// Lanes that follow each other, or that repeat one.
struct LaneRun {
    unsigned first = 0;
    unsigned count = 1;
    bool repeats = false;
    Range range;

    /// Takes it out of the lanes.
    [[gnu::always_inline]] LaneRun(const Address* addresses, LaneMasks& masks, std::size_t bytes)
        : first(masks.firstLane()) {
        const std::uint32_t following = masks.follows() >> first >> 1;
        const std::uint32_t repeating = masks.repeats() >> first >> 1;
        repeats = (repeating & 1) != 0;
        count += static_cast<unsigned>(std::countr_one(repeats ? repeating : following));
        range = {addresses[first], repeats ? bytes : count * bytes};
        masks.lanes &= static_cast<std::uint32_t>(~std::uint64_t{0} << (first + count));
    }

    /// For the part of it that lies in one line.
    [[nodiscard, gnu::always_inline]] LineAccess accessIn(const Range& part, std::size_t bytes) const {
        const Address line = lineOf(part.first);
        const std::uint64_t bits = bitsInLine(part.first, part.bytes);
        return {line, bits, repeats ? bits : 0, &laneNumbers[bytes][lineBytes + first * bytes + line - range.first]};
    }
};

/// Lanes of 4 bytes each that would follow each other but for those between them, as under an `if`.
struct RowWithGaps {
    static constexpr std::size_t bytes = 4;

    /// The one that holds the first lane.
    [[gnu::always_inline]] RowWithGaps(const Address* addresses, const LaneMasks& masks)
        : start(addresses[masks.firstLane()] - masks.firstLane() * bytes), lanes(masks.lanes) {
        // As wide as the addresses, or the vectors would have to be narrowed.
        Address inRow = 0;
        for (Address lane = 0; lane < warpLanes; ++lane)
            inRow |= static_cast<Address>(addresses[lane] == start + lane * bytes) << lane;
        lanes &= static_cast<std::uint32_t>(inRow);
    }

    [[nodiscard, gnu::always_inline]] bool isWorthTaking() const {
        constexpr int fewestLanes = 4;
        // A wild address must not make the end wrap around.
        return start % bytes == 0 && static_cast<std::int64_t>(start) > 0 && __builtin_popcount(lanes) >= fewestLanes;
    }

    /// It has no bits where the row has no lane.
    [[nodiscard, gnu::always_inline]] LineAccess accessIn(Address line) const {
        constexpr unsigned lanesInLine = lineBytes / bytes;
        const std::size_t offset = lineBytes + line - start;
        std::uint64_t bits = std::uint64_t{lanes} << lanesInLine >> offset / bytes & 0xFFFF;
        // Each lane's bit becomes four.
        bits = (bits | bits << 24) & 0x000000FF000000FF;
        bits = (bits | bits << 12) & 0x000F000F000F000F;
        bits = (bits | bits << 6) & 0x0303030303030303;
        bits = (bits | bits << 3) & 0x1111111111111111;
        return {line, bits * 0xF, 0, &laneNumbers[bytes][offset]};
    }

    Address start; ///< where lane 0 would lie
    std::uint32_t lanes;
};

/// Scattered lanes that come one after another and have all their bytes in the same line.
struct LanesInLine {
    using Numbers = std::array<std::uint8_t, lineBytes>;

    [[nodiscard]] static bool canBeginAt(Address address, std::size_t bytes) {
        return address % lineBytes + bytes <= lineBytes;
    }

    /// Takes them out of the lanes.
    [[gnu::always_inline]] LanesInLine(const Address* addresses, LaneMasks& masks, std::size_t bytes, Numbers& room)
        : lanes(masks.lanes), addressBits(addresses[masks.firstLane()]),
          access(LineAccess::ofLane(masks.firstLane(), {addressBits, bytes})) {
        std::uint32_t left = lanes & (lanes - 1);
        for (; left != 0; left &= left - 1) {
            const auto lane = static_cast<unsigned>(std::countr_zero(left));
            const Address offset = addresses[lane] - access.line;
            if (offset > lineBytes - bytes) break;
            if (access.numbers != room.data()) std::memcpy(room.data(), access.numbers, lineBytes);
            access.numbers = room.data();
            std::memset(&room[offset], static_cast<int>(lane), bytes);
            const std::uint64_t bits = bitsInLine(0, bytes) << offset;
            access.ofSeveralLanes |= access.bits & bits;
            access.bits |= bits;
            addressBits |= offset;
        }
        lanes &= ~left;
        masks.lanes = left;
    }

    std::uint32_t lanes;
    Address addressBits; ///< of all of them together, which shows their alignment
    LineAccess access;
};

/// With a fixed count where all lanes take part, so that the loop can be unrolled or made in vectors.
template <class Visit> [[gnu::always_inline]] inline void forEachLaneQuickly(std::uint32_t lanes, Visit visit) {
    if (lanes == ~0U) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < warpLanes; ++lane) visit(lane);
    } else {
        for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
    }
}

/// What a warp's lanes write.
struct LaneStores {
    const Address* addresses = nullptr;
    std::uint32_t lanes = 0;
    const std::byte* values = nullptr;
    std::size_t bytes = 0;
    bool isVolatile = false; ///< so the same value twice may be an update that is lost

    /// Whether each lane that touches these bits of a line has the value that is there. Such a write is no race.
    [[nodiscard]] bool repeat(Address line, std::uint64_t bits) const {
        bool isSame = !isVolatile;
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
