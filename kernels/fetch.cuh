#pragma once

#include <cuda_runtime.h>

namespace texelscope::kernels {

enum class Fetcher : unsigned char {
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
    Tex3DLod
};

/// One fetch, as a program would write it. T is the template argument and T4 its four-wide form, which gather needs.
/// Arguments arrive as float bits; an index or a layer is reinterpreted as the int that it is.
template <class T, class T4> __device__ T fetch(Fetcher function, cudaTextureObject_t tex, float4 a, int component) {
    switch (function) {
    case Fetcher::Tex1Dfetch: return tex1Dfetch<T>(tex, __float_as_int(a.x));
    case Fetcher::Tex1D: return tex1D<T>(tex, a.x);
    case Fetcher::Tex2D: return tex2D<T>(tex, a.x, a.y);
    case Fetcher::Tex3D: return tex3D<T>(tex, a.x, a.y, a.z);
    case Fetcher::Tex1DLayered: return tex1DLayered<T>(tex, a.x, __float_as_int(a.y));
    case Fetcher::Tex2DLayered: return tex2DLayered<T>(tex, a.x, a.y, __float_as_int(a.z));
    case Fetcher::TexCubemap: return texCubemap<T>(tex, a.x, a.y, a.z);
    case Fetcher::TexCubemapLayered: return texCubemapLayered<T>(tex, a.x, a.y, a.z, __float_as_int(a.w));
    case Fetcher::Tex1DLod: return tex1DLod<T>(tex, a.x, a.y);
    case Fetcher::Tex2DLod: return tex2DLod<T>(tex, a.x, a.y, a.z);
    case Fetcher::Tex3DLod: return tex3DLod<T>(tex, a.x, a.y, a.z, a.w);
    case Fetcher::Tex2Dgather: break;
    }
    const T4 quad = tex2Dgather<T4>(tex, a.x, a.y, component);
    T first;
    memcpy(&first, &quad, sizeof first);
    return first;
}

} // namespace texelscope::kernels
