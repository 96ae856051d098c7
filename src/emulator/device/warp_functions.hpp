#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <texelscope/lockstep.h>

namespace texelscope::emulator {

constexpr unsigned warpLanes = texelscope_rt::lanesInWarp;

/// What a lane brings to a warp function.
struct WarpRequest {
    texelscope_rt::WarpOperation operation{};
    std::uint32_t mask = 0;
    texelscope_rt::Bits value = 0;
    int lane = 0;
    int width = 0;
};

/// Calls `visit` with the number of each bit that is set, lowest first.
template <class Visit> void forEachBit(std::uint64_t bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1) visit(static_cast<unsigned>(std::countr_zero(bits)));
}
template <class Visit> void forEachLane(std::uint32_t lanes, Visit visit) { forEachBit(lanes, visit); }

/// A shuffle works within segments of `width` lanes. A lane whose source lies past its segment keeps its own value.
constexpr unsigned sourceLane(texelscope_rt::WarpOperation shuffle, unsigned asked, unsigned width, unsigned lane) {
    using enum texelscope_rt::WarpOperation;
    const unsigned within = (width - 1) % warpLanes;
    const unsigned first = lane & ~within;
    const unsigned last = lane | within;
    const unsigned given = asked % warpLanes;
    switch (shuffle) {
    case ShuffleUp: return lane >= first + given ? lane - given : lane;
    case ShuffleDown: return lane + given <= last ? lane + given : lane;
    case ShuffleXor: return (lane ^ given) <= last ? lane ^ given : lane;
    default: return first | (given & within);
    }
}

/// A lane that takes no part gives an undefined value, and sums over a last, partial warp count on its being 0.
constexpr texelscope_rt::Bits shuffledValue(texelscope_rt::Bits value, unsigned source, std::uint32_t lanes) {
    return value & -texelscope_rt::Bits{lanes >> source & 1};
}

template <class ValueOf> std::uint32_t lanesHolding(texelscope_rt::Bits wanted, std::uint32_t lanes, ValueOf valueOf) {
    std::uint32_t matching = 0;
    for (unsigned lane = 0; lane < warpLanes; ++lane)
        matching |= static_cast<std::uint32_t>(valueOf(lane) == wanted) << lane;
    return matching & lanes;
}

/// What a lane gets from a warp function. `requests` has one for each lane of the warp, and `lanes` take part.
texelscope_rt::Bits warpAnswer(std::span<const WarpRequest, warpLanes> requests, std::uint32_t lanes, unsigned lane);

} // namespace texelscope::emulator
