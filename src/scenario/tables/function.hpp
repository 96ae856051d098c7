#pragma once

#include <cstdint>

namespace texelscope {

// The kernels include this too, as C++17. function_table.cpp describes each function.

/// The most arguments that any function takes after the handle.
constexpr unsigned maxArguments = 10;

enum class Function : std::uint8_t {
    Tex1Dfetch,
    Tex1D,
    Tex2D,
    Tex3D,
    Tex1DLayered,
    Tex2DLayered,
    TexCubemap,
    TexCubemapLayered,
    Tex2Dgather,
    Tex1DLod,
    Tex2DLod,
    Tex3DLod,
    Tex1DLayeredLod,
    Tex2DLayeredLod,
    TexCubemapLod,
    TexCubemapLayeredLod,
    Tex1DGrad,
    Tex2DGrad,
    Tex3DGrad,
    Tex1DLayeredGrad,
    Tex2DLayeredGrad,
    TexCubemapGrad,
    TexCubemapLayeredGrad,
    Surf1Dread,
    Surf2Dread,
    Surf3Dread,
    Surf1DLayeredread,
    Surf2DLayeredread,
    SurfCubemapread,
    SurfCubemapLayeredread
};

} // namespace texelscope
