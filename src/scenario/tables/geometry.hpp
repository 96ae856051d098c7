#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace texelscope {

/// The shape of a resource, which decides the function that can read it.
enum class Geometry : std::uint8_t {
    Linear,
    Pitched,
    Array1D,
    Array2D,
    Array3D,
    Layered1D,
    Layered2D,
    Cubemap,
    LayeredCubemap
};

constexpr std::size_t facesPerCube = 6;

struct GeometryInfo {
    Geometry id;
    std::string_view description;
    Geometry fetchedAs;        ///< the geometry of the functions that CUDA documents for this one
    Geometry family;           ///< the hardware reads any member of a family with any member's function
    std::size_t addressedAxes; ///< a plain 1D array has two, being one row of a 2D one
    std::string_view ptxName;
    bool hasRows = false;   ///< its extent has a height
    bool hasSlices = false; ///< its extent has a depth
    bool layered = false;
    bool cube = false;
};

const GeometryInfo& info(Geometry geometry);
std::span<const GeometryInfo> allGeometries();
inline std::string_view describe(Geometry geometry) { return info(geometry).description; }

} // namespace texelscope
