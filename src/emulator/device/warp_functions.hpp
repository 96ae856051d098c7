#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <texelscope/abi.h>

namespace texelscope::emulator {

constexpr unsigned warpLanes = 32;

/// What a lane brings to a warp function.
struct WarpRequest {
    texelscope_rt::WarpOperation operation{};
    std::uint32_t mask = 0;
    texelscope_rt::Bits value = 0;
    int lane = 0;
    int width = 0;
};

/// Calls `visit` with each lane of a mask, lowest first.
template <class Visit> void forEachLane(std::uint32_t lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

/// What a lane gets from a warp function. `requests` has one for each lane of the warp, and `lanes` take part.
texelscope_rt::Bits warpAnswer(std::span<const WarpRequest, warpLanes> requests, std::uint32_t lanes, unsigned lane);

} // namespace texelscope::emulator
