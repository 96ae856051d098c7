#pragma once

#include "scenario/tables/function.hpp"

#include <cuda_runtime.h>

namespace texelscope::kernels {

template <class T, class Fetched> __device__ T asResult(const Fetched& fetched) {
    T value;
    memcpy(&value, &fetched, sizeof value);
    return value;
}

/// A fetch, as a program would write it. T is the template argument and T4 its four-wide form, which gather needs.
/// Arguments arrive as float bits; an index or a layer is reinterpreted as the int that it is.
template <class T, class T4>
__device__ T fetch(Function function, cudaTextureObject_t tex, const float (&a)[maxArguments], int component) {
    switch (function) {
    case Function::Tex1Dfetch: return tex1Dfetch<T>(tex, __float_as_int(a[0]));
    case Function::Tex1D: return tex1D<T>(tex, a[0]);
    case Function::Tex2D: return tex2D<T>(tex, a[0], a[1]);
    case Function::Tex3D: return tex3D<T>(tex, a[0], a[1], a[2]);
    case Function::Tex1DLayered: return tex1DLayered<T>(tex, a[0], __float_as_int(a[1]));
    case Function::Tex2DLayered: return tex2DLayered<T>(tex, a[0], a[1], __float_as_int(a[2]));
    case Function::TexCubemap: return texCubemap<T>(tex, a[0], a[1], a[2]);
    case Function::TexCubemapLayered: return texCubemapLayered<T>(tex, a[0], a[1], a[2], __float_as_int(a[3]));
    case Function::Tex2Dgather: return asResult<T>(tex2Dgather<T4>(tex, a[0], a[1], component));
    case Function::Tex1DLod: return tex1DLod<T>(tex, a[0], a[1]);
    case Function::Tex2DLod: return tex2DLod<T>(tex, a[0], a[1], a[2]);
    case Function::Tex3DLod: return tex3DLod<T>(tex, a[0], a[1], a[2], a[3]);
    case Function::Tex1DLayeredLod: return tex1DLayeredLod<T>(tex, a[0], __float_as_int(a[1]), a[2]);
    case Function::Tex2DLayeredLod: return tex2DLayeredLod<T>(tex, a[0], a[1], __float_as_int(a[2]), a[3]);
    case Function::TexCubemapLod: return texCubemapLod<T>(tex, a[0], a[1], a[2], a[3]);
    case Function::TexCubemapLayeredLod:
        return texCubemapLayeredLod<T>(tex, a[0], a[1], a[2], __float_as_int(a[3]), a[4]);
    case Function::Tex1DGrad: return tex1DGrad<T>(tex, a[0], a[1], a[2]);
    case Function::Tex2DGrad: return tex2DGrad<T>(tex, a[0], a[1], {a[2], a[3]}, {a[4], a[5]});
    case Function::Tex3DGrad: return tex3DGrad<T>(tex, a[0], a[1], a[2], {a[3], a[4], a[5], 0}, {a[6], a[7], a[8], 0});
    case Function::Tex1DLayeredGrad: return tex1DLayeredGrad<T>(tex, a[0], __float_as_int(a[1]), a[2], a[3]);
    case Function::Tex2DLayeredGrad:
        return tex2DLayeredGrad<T>(tex, a[0], a[1], __float_as_int(a[2]), {a[3], a[4]}, {a[5], a[6]});
    case Function::TexCubemapGrad:
        return texCubemapGrad<T>(tex, a[0], a[1], a[2], {a[3], a[4], a[5], 0}, {a[6], a[7], a[8], 0});
    case Function::TexCubemapLayeredGrad:
        return texCubemapLayeredGrad<T>(tex, a[0], a[1], a[2], __float_as_int(a[3]), {a[4], a[5], a[6], 0},
                                        {a[7], a[8], a[9], 0});
    default: return {}; // surface_read.cuh has the surface functions
    }
}

} // namespace texelscope::kernels
