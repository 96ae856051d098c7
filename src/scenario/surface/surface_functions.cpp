#include "scenario/surface/surface_functions.hpp"

#include "scenario/fetches/coordinates.hpp"
#include "scenario/tables/choice_table.hpp"

#include <algorithm>

namespace texelscope {
namespace {

struct SurfaceWriteInfo {
    SurfaceWrite id;
    std::string_view key;
    Function read;
    std::string_view help;
    static constexpr std::string_view cudaName{}; ///< none apart from its key
};

// clang-format off
constexpr auto surfaceWrites = std::to_array<SurfaceWriteInfo>({
    {SurfaceWrite::None, "none", Function::Surf3Dread, "Nothing is written before the fetches"},
    {SurfaceWrite::Surf1D, "surf1Dwrite", Function::Surf1Dread, "Writes the bytes of a 1D array"},
    {SurfaceWrite::Surf2D, "surf2Dwrite", Function::Surf2Dread, "Writes the bytes of a 2D array"},
    {SurfaceWrite::Surf3D, "surf3Dwrite", Function::Surf3Dread, "Writes the bytes of a 3D array"},
    {SurfaceWrite::Surf1DLayered, "surf1DLayeredwrite", Function::Surf1DLayeredread, "Writes the bytes of a 1D layered array"},
    {SurfaceWrite::Surf2DLayered, "surf2DLayeredwrite", Function::Surf2DLayeredread, "Writes the bytes of a 2D layered array"},
    {SurfaceWrite::SurfCubemap, "surfCubemapwrite", Function::SurfCubemapread, "Writes the bytes of a cubemap"},
    {SurfaceWrite::SurfCubemapLayered, "surfCubemapLayeredwrite", Function::SurfCubemapLayeredread, "Writes the bytes of a layered cubemap"},
});
// clang-format on

} // namespace

template <> std::span<const Choice> choicesOf<SurfaceWrite>() { return choicesIn<surfaceWrites>(); }

Function readLike(SurfaceWrite function) { return rowOf(surfaceWrites, function).read; }

SurfaceWrite surfaceWriteFor(Geometry geometry) {
    const auto suits = [&](const SurfaceWriteInfo& row) {
        return row.id != SurfaceWrite::None && row.read == surfaceReadFor(geometry);
    };
    return std::ranges::find_if(surfaceWrites, suits)->id;
}

std::size_t placeAxis(const Argument& argument) {
    if (argument.role == Role::Byte) return 0;
    return argument.role == Role::Row ? 1 : 2;
}

SurfacePlace placeOf(Function read, const Point& point) {
    const auto arguments = argumentsOf(read);
    SurfacePlace place{};
    for (std::size_t k = 0; k < arguments.size(); ++k)
        place[placeAxis(arguments[k])] = static_cast<std::int32_t>(argumentWord(arguments[k], point[k]));
    return place;
}

Point pointOf(Function read, const SurfacePlace& place) {
    const auto arguments = argumentsOf(read);
    Point point{};
    for (std::size_t k = 0; k < arguments.size(); ++k) point[k] = place[placeAxis(arguments[k])];
    return point;
}

SurfaceShape surfaceShape(const Scenario& scenario) {
    const Extent size = textureLevels(scenario)[0].size;
    const GeometryInfo& geometry = info(geometryOf(scenario));
    return {saturatingProduct({size[0], texelOf(scenario).bytes()}), size[1], size[2],
            geometry.layered || geometry.cube};
}

bool canHaveSurface(const Scenario& scenario) {
    return isArray(scenario.resource) && storageOf(scenario).blockSide == 1;
}

FetchType texelType(const Scenario& scenario) {
    const TexelFormat texel = texelOf(scenario);
    return typeHolding(texel.type, texel.channels);
}

} // namespace texelscope
