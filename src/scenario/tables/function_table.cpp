#include "scenario/tables/function_table.hpp"

#include "scenario/tables/choice_table.hpp"

#include <algorithm>
#include <fmt/ranges.h>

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
    constexpr Argument dudx{Role::Gradient, "dudx", 0, 0};
    constexpr Argument dvdx{Role::Gradient, "dvdx", 1, 0};
    constexpr Argument dwdx{Role::Gradient, "dwdx", 2, 0};
    constexpr Argument dudy{Role::Gradient, "dudy", 0, 1};
    constexpr Argument dvdy{Role::Gradient, "dvdy", 1, 1};
    constexpr Argument dwdy{Role::Gradient, "dwdy", 2, 1};
    constexpr Argument byte{Role::Byte, "x"};
    constexpr Argument row{Role::Row, "y"};
    constexpr Argument slice{Role::Slice, "z"};
    constexpr Argument face{Role::Slice, "face"};
    constexpr Argument layerFace{Role::Slice, "layerFace"};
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
        {Tex1DGrad, "tex1DGrad", Array1D, {x, dudx, dudy}, "A 1D mipmapped array, at the level that the gradients choose"},
        {Tex2DGrad, "tex2DGrad", Array2D, {x, y, dudx, dvdx, dudy, dvdy}, "A 2D mipmapped array, at the level that the gradients choose"},
        {Tex3DGrad, "tex3DGrad", Array3D, {x, y, z, dudx, dvdx, dwdx, dudy, dvdy, dwdy}, "A 3D mipmapped array, at the level that the gradients choose"},
        {Tex1DLayeredGrad, "tex1DLayeredGrad", Layered1D, {x, layer, dudx, dudy}, "One layer of a mipmapped 1D layered array, by gradients"},
        {Tex2DLayeredGrad, "tex2DLayeredGrad", Layered2D, {x, y, layer, dudx, dvdx, dudy, dvdy}, "One layer of a mipmapped 2D layered array, by gradients"},
        {TexCubemapGrad, "texCubemapGrad", Cubemap, {dx, dy, dz, dudx, dvdx, dwdx, dudy, dvdy, dwdy}, "A mipmapped cubemap, by gradients of the direction"},
        {TexCubemapLayeredGrad, "texCubemapLayeredGrad", LayeredCubemap, {dx, dy, dz, layer, dudx, dvdx, dwdx, dudy, dvdy, dwdy}, "One cube of a mipmapped layered cubemap, by gradients of the direction"},
        {Surf1Dread, "surf1Dread", Array1D, {byte}, "The bytes of a 1D array, through a surface; x is in bytes"},
        {Surf2Dread, "surf2Dread", Array2D, {byte, row}, "The bytes of a 2D array, through a surface; x is in bytes"},
        {Surf3Dread, "surf3Dread", Array3D, {byte, row, slice}, "The bytes of a 3D array, through a surface; x is in bytes"},
        {Surf1DLayeredread, "surf1DLayeredread", Layered1D, {byte, layer}, "The bytes of a 1D layered array, through a surface; x is in bytes"},
        {Surf2DLayeredread, "surf2DLayeredread", Layered2D, {byte, row, layer}, "The bytes of a 2D layered array, through a surface; x is in bytes"},
        {SurfCubemapread, "surfCubemapread", Cubemap, {byte, row, face}, "The bytes of a cubemap, through a surface; x is in bytes"},
        {SurfCubemapLayeredread, "surfCubemapLayeredread", LayeredCubemap, {byte, row, layerFace}, "The bytes of a layered cubemap, through a surface; x is in bytes"},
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

Function functionLike(Geometry geometry, const FunctionInfo& like) {
    const auto found = std::ranges::find_if(functions, [&](const FunctionInfo& function) {
        return function.geometry == info(geometry).fetchedAs && function.takesGradients();
    });
    return like.takesGradients() && found != functions.end() ? found->id : functionFor(geometry, like.takesLevel());
}

std::string argumentList(Function function, std::span<const std::string> texts) {
    const std::size_t plain = info(function).position(Role::Gradient).value_or(texts.size());
    std::string list = fmt::format("{}", fmt::join(texts.first(plain), ", "));
    const std::size_t axes = (texts.size() - plain) / 2;
    for (std::size_t first = plain; first < texts.size(); first += axes) {
        const std::string parts = fmt::format("{}", fmt::join(texts.subspan(first, axes), ", "));
        if (axes == 1) list += ", " + parts;
        else if (axes == 2) list += fmt::format(", make_float2({})", parts);
        else list += fmt::format(", make_float4({}, 0)", parts);
    }
    return list;
}

Function surfaceReadFor(Geometry geometry) {
    const Geometry array = geometry == Geometry::Linear ? Geometry::Array1D : info(geometry).fetchedAs;
    return std::ranges::find_if(functions,
                                [&](const FunctionInfo& f) { return f.readsSurface() && f.geometry == array; })
        ->id;
}

bool canRead(Function function, Geometry geometry) {
    if (info(function).readsSurface()) return info(function).geometry == geometry;
    // The one pair that crosses families. It reads layer 0.
    if (info(function).takesIndex() && geometry == Geometry::Layered1D) return true;
    return info(info(function).geometry).family == info(geometry).family;
}

} // namespace texelscope
