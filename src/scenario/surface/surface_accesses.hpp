#pragma once

#include "scenario/fetches/coordinates.hpp"
#include "scenario/surface/surface_functions.hpp"

#include <vector>

namespace texelscope {

/// All that one kernel reads, or all that it writes, through a surface.
struct SurfaceAccesses {
    std::string_view name; ///< of the function that is called
    Function like{};       ///< the read with that function's arguments
    FetchType type{};
    BoundaryMode mode{};
    bool list = false; ///< access i takes entry i of each axis; otherwise every combination is made, x fastest
    std::array<std::vector<std::int32_t>, 3> axes;

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] SurfacePlace at(std::size_t index) const;
    /// "surf2Dwrite at (4, 0)"
    [[nodiscard]] std::string describe(const SurfacePlace& place) const;
};

SurfaceAccesses surfaceReads(const Fetch& fetch, const Coordinates& coordinates);
SurfaceAccesses surfaceReads(const Fetch& fetch, std::span<const Point> points);

/// How many accesses have some property, and the first of them.
struct AccessCount {
    std::size_t count = 0;
    SurfacePlace first{};
};

/// Both take time by the lengths of the axes, not by the number of accesses.
AccessCount misalignedAmong(const SurfaceAccesses& accesses);
AccessCount outsideAmong(const SurfaceAccesses& accesses, const SurfaceShape& shape);

SurfaceFault faultAmong(const SurfaceAccesses& accesses, const SurfaceShape& shape);

} // namespace texelscope
