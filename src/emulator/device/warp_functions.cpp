#include "emulator/device/warp_functions.hpp"

namespace texelscope::emulator {

using texelscope_rt::WarpOperation;

texelscope_rt::Bits warpAnswer(std::span<const WarpRequest, warpLanes> requests, std::uint32_t lanes, unsigned lane) {
    const WarpRequest& own = requests[lane];
    if (own.operation == WarpOperation::Sync) return 0;
    if (own.operation == WarpOperation::Ballot || own.operation == WarpOperation::Match) {
        return lanesHolding(own.operation == WarpOperation::Ballot ? 1 : own.value, lanes,
                            [&](unsigned other) { return requests[other].value; });
    }
    const unsigned source =
        sourceLane(own.operation, static_cast<unsigned>(own.lane), static_cast<unsigned>(own.width), lane);
    return shuffledValue(requests[source].value, source, lanes);
}

} // namespace texelscope::emulator
