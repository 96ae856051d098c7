#include "scenario/function_table.hpp"

#include "scenario/choice_table.hpp"

#include <algorithm>

namespace texelscope {
namespace {

// clang-format off
constexpr auto functions = [] {
    using enum Function;
    using enum Geometry;
    constexpr Argument i{Role::Index, "i"};
    constexpr Argument x{Role::X, "x"};
    constexpr Argument y{Role::Y, "y"};
    constexpr Argument z{Role::Z, "z"};
    constexpr Argument layer{Role::Layer, "layer"};
    constexpr Argument level{Role::Lod, "level"};
    constexpr Argument dx{Role::Direction, "x"};
    constexpr Argument dy{Role::Direction, "y"};
    constexpr Argument dz{Role::Direction, "z"};
    constexpr bool gathers = true;
    return std::to_array<FunctionInfo>({
        {Tex1Dfetch, "tex1Dfetch", Linear, {i}, "Linear memory, by integer index"},
        {Tex1D, "tex1D", Array1D, {x}, "A 1D array"},
        {Tex2D, "tex2D", Array2D, {x, y}, "A 2D array or pitched memory"},
        {Tex3D, "tex3D", Array3D, {x, y, z}, "A 3D array"},
        {Tex1DLayered, "tex1DLayered", Layered1D, {x, layer}, "One layer of a 1D layered array"},
        {Tex2DLayered, "tex2DLayered", Layered2D, {x, y, layer}, "One layer of a 2D layered array"},
        {TexCubemap, "texCubemap", Cubemap, {dx, dy, dz}, "A cubemap, by direction"},
        {TexCubemapLayered, "texCubemapLayered", LayeredCubemap, {dx, dy, dz, layer}, "One cube of a layered cubemap"},
        {Tex2Dgather, "tex2Dgather", Array2D, {x, y}, "One channel of the four texels that a linear filter would blend", gathers},
        {Tex1DLod, "tex1DLod", Array1D, {x, level}, "A 1D mipmapped array, at a level of detail"},
        {Tex2DLod, "tex2DLod", Array2D, {x, y, level}, "A 2D mipmapped array, at a level of detail"},
        {Tex3DLod, "tex3DLod", Array3D, {x, y, z, level}, "A 3D mipmapped array, at a level of detail"},
        {Tex1DLayeredLod, "tex1DLayeredLod", Layered1D, {x, layer, level}, "One layer of a mipmapped 1D layered array, at a level of detail"},
        {Tex2DLayeredLod, "tex2DLayeredLod", Layered2D, {x, y, layer, level}, "One layer of a mipmapped 2D layered array, at a level of detail"},
        {TexCubemapLod, "texCubemapLod", Cubemap, {dx, dy, dz, level}, "A mipmapped cubemap, at a level of detail"},
        {TexCubemapLayeredLod, "texCubemapLayeredLod", LayeredCubemap, {dx, dy, dz, layer, level}, "One cube of a mipmapped layered cubemap, at a level of detail"},
    });
}();
// clang-format on
static_assert(describesEveryValue(functions), "each value needs a row, in the same order");

} // namespace

template <> std::span<const Choice> choicesOf<Function>() { return choicesIn<functions>(); }

const FunctionInfo& info(Function function) { return rowOf(functions, function); }

std::span<const FunctionInfo> allFunctions() { return functions; }

std::optional<std::size_t> FunctionInfo::position(Role role) const {
    const auto all = arguments();
    const auto found = std::ranges::find(all, role, &Argument::role);
    return found == all.end() ? std::nullopt : std::optional<std::size_t>(found - all.begin());
}

Function functionFor(Geometry geometry, bool withLevel) {
    const auto found = std::ranges::find_if(functions, [&](const FunctionInfo& function) {
        return function.geometry == info(geometry).fetchedAs && function.takesLevel() == withLevel && !function.gathers;
    });
    return found != functions.end() ? found->id : functionFor(geometry, false);
}

bool canRead(Function function, Geometry geometry) {
    // The one pair that crosses families. It reads layer 0.
    if (info(function).takesIndex() && geometry == Geometry::Layered1D) return true;
    return info(info(function).geometry).family == info(geometry).family;
}

} // namespace texelscope
