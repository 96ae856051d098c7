#include "scenario/tables/geometry.hpp"

#include "base/enum_table.hpp"

#include <array>

namespace texelscope {
namespace {

// clang-format off
constexpr auto geometries = [] {
    using enum Geometry;
    return std::to_array<GeometryInfo>({
        // id            description           fetchedAs       family     axes PTX      rows   slices layered cube
        {Linear,         "linear memory",      Linear,         Linear,    1,   "1d"},
        {Pitched,        "pitched memory",     Array2D,        Array2D,   2,   "2d",    true},
        {Array1D,        "a 1D array",         Array1D,        Array2D,   2,   "1d"},
        {Array2D,        "a 2D array",         Array2D,        Array2D,   2,   "2d",    true},
        {Array3D,        "a 3D array",         Array3D,        Array3D,   3,   "3d",    true,  true},
        {Layered1D,      "a 1D layered array", Layered1D,      Layered1D, 1,   "a1d",   false, true,  true},
        {Layered2D,      "a 2D layered array", Layered2D,      Array2D,   2,   "a2d",   true,  true,  true},
        {Cubemap,        "a cubemap",          Cubemap,        Cubemap,   2,   "cube",  true,  true,  false,  true},
        {LayeredCubemap, "a layered cubemap",  LayeredCubemap, Cubemap,   2,   "acube", true,  true,  true,   true},
    });
}();
// clang-format on
static_assert(describesEveryValue(geometries), "each value needs a row, in the same order");

} // namespace

const GeometryInfo& info(Geometry geometry) { return rowOf(geometries, geometry); }

std::span<const GeometryInfo> allGeometries() { return geometries; }

} // namespace texelscope
