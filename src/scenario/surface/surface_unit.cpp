#include "scenario/surface/surface_unit.hpp"

#include "scenario/plan/call.hpp"

#include <algorithm>

namespace texelscope {
namespace {

/// A layer or a face is an unsigned 16-bit number, so -1 lies past the last one and 65536 is the first.
constexpr std::int32_t layerBits = 0xFFFF;

} // namespace

SurfaceLanding landingOf(const SurfaceShape& shape, SurfacePlace place, std::size_t width, BoundaryMode mode) {
    // Whether a trap sees the layer's upper bits is not known, so it is assumed to.
    if (shape.layered && mode != BoundaryMode::Trap) place[2] &= layerBits;
    const auto step = static_cast<std::int64_t>(width);
    // A row's last bytes are out of reach where they make no whole access.
    const std::array last{(static_cast<std::int64_t>(shape.rowBytes / width) - 1) * step,
                          static_cast<std::int64_t>(shape.rows) - 1, static_cast<std::int64_t>(shape.slices) - 1};
    SurfaceLanding landing{.place = place};
    for (std::size_t axis = 0; axis < place.size(); ++axis)
        landing.outside = landing.outside || place[axis] < 0 || place[axis] > last[axis];
    if (place[0] % step != 0) landing.fault = SurfaceFault::Misaligned;
    else if (landing.outside && mode == BoundaryMode::Trap) landing.fault = SurfaceFault::Trap;
    if (landing.fault != SurfaceFault::None || last[0] < 0 || (landing.outside && mode == BoundaryMode::Zero))
        return landing;

    Extent at{};
    for (std::size_t axis = 0; axis < place.size(); ++axis) {
        landing.place[axis] = static_cast<std::int32_t>(std::clamp<std::int64_t>(place[axis], 0, last[axis]));
        at[axis] = static_cast<std::size_t>(landing.place[axis]);
    }
    landing.offset = (at[2] * shape.rows + at[1]) * shape.rowBytes + at[0];
    return landing;
}

SurfaceLanding loadSurface(const SurfaceShape& shape, std::span<const std::byte> memory, const SurfacePlace& place,
                           BoundaryMode mode, std::span<std::byte> value) {
    const SurfaceLanding landing = landingOf(shape, place, value.size(), mode);
    if (landing.offset) std::ranges::copy(memory.subspan(*landing.offset, value.size()), value.begin());
    else std::ranges::fill(value, std::byte{0});
    return landing;
}

SurfaceLanding storeSurface(const SurfaceShape& shape, std::span<std::byte> memory, const SurfacePlace& place,
                            BoundaryMode mode, std::span<const std::byte> value) {
    const SurfaceLanding landing = landingOf(shape, place, value.size(), mode);
    if (landing.offset) std::ranges::copy(value, memory.subspan(*landing.offset).begin());
    return landing;
}

std::string_view statusAfter(SurfaceFault fault) {
    if (fault == SurfaceFault::None) return successStatus;
    return fault == SurfaceFault::Misaligned ? "cudaErrorMisalignedAddress" : "cudaErrorIllegalAddress";
}

} // namespace texelscope
