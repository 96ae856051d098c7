#pragma once

#include "scenario/function.hpp"

#include <cuda_runtime.h>

namespace texelscope::kernels {

/// One fetch, as a program would write it. T is the template argument and T4 its four-wide form, which gather needs.
/// Arguments arrive as float bits; an index or a layer is reinterpreted as the int that it is.
template <class T, class T4> __device__ T fetch(Function function, cudaTextureObject_t tex, float4 a, int component) {
    switch (function) {
    case Function::Tex1Dfetch: return tex1Dfetch<T>(tex, __float_as_int(a.x));
    case Function::Tex1D: return tex1D<T>(tex, a.x);
    case Function::Tex2D: return tex2D<T>(tex, a.x, a.y);
    case Function::Tex3D: return tex3D<T>(tex, a.x, a.y, a.z);
    case Function::Tex1DLayered: return tex1DLayered<T>(tex, a.x, __float_as_int(a.y));
    case Function::Tex2DLayered: return tex2DLayered<T>(tex, a.x, a.y, __float_as_int(a.z));
    case Function::TexCubemap: return texCubemap<T>(tex, a.x, a.y, a.z);
    case Function::TexCubemapLayered: return texCubemapLayered<T>(tex, a.x, a.y, a.z, __float_as_int(a.w));
    case Function::Tex1DLod: return tex1DLod<T>(tex, a.x, a.y);
    case Function::Tex2DLod: return tex2DLod<T>(tex, a.x, a.y, a.z);
    case Function::Tex3DLod: return tex3DLod<T>(tex, a.x, a.y, a.z, a.w);
    case Function::Tex2Dgather: break;
    }
    const T4 quad = tex2Dgather<T4>(tex, a.x, a.y, component);
    T first;
    memcpy(&first, &quad, sizeof first);
    return first;
}

} // namespace texelscope::kernels
