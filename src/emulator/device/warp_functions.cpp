#include "emulator/device/warp_functions.hpp"

namespace texelscope::emulator {

namespace {

using texelscope_rt::WarpOperation;

/// A shuffle works within segments of `width` lanes. A lane whose source lies past its segment keeps its own value.
unsigned sourceLane(const WarpRequest& request, unsigned lane) {
    const unsigned within = static_cast<unsigned>(request.width - 1) % warpLanes;
    const unsigned first = lane & ~within;
    const unsigned last = lane | within;
    const unsigned given = static_cast<unsigned>(request.lane) % warpLanes;
    switch (request.operation) {
    case WarpOperation::ShuffleUp: return lane >= first + given ? lane - given : lane;
    case WarpOperation::ShuffleDown: return lane + given <= last ? lane + given : lane;
    case WarpOperation::ShuffleXor: return (lane ^ given) <= last ? lane ^ given : lane;
    default: return first | (given & within);
    }
}

} // namespace

texelscope_rt::Bits warpAnswer(std::span<const WarpRequest, warpLanes> requests, std::uint32_t lanes, unsigned lane) {
    const WarpRequest& own = requests[lane];
    if (own.operation == WarpOperation::Sync) return 0;
    if (own.operation == WarpOperation::Ballot || own.operation == WarpOperation::Match) {
        const texelscope_rt::Bits wanted = own.operation == WarpOperation::Ballot ? 1 : own.value;
        std::uint32_t matching = 0;
        forEachLane(lanes, [&](unsigned other) { matching |= requests[other].value == wanted ? 1U << other : 0; });
        return matching;
    }
    // A lane that takes no part gives an undefined value, and sums over a last, partial warp count on its being 0.
    const unsigned source = sourceLane(own, lane);
    return (lanes >> source & 1) != 0 ? requests[source].value : 0;
}

} // namespace texelscope::emulator
