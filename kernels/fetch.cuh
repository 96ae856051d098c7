#pragma once

#include "scenario/function.hpp"

#include <cuda_runtime.h>

namespace texelscope::kernels {

/// N fetches, as a program would write them. T is the template argument and T4 its four-wide form, which gather needs.
/// Arguments arrive as float bits; an index or a layer is reinterpreted as the int that it is.
template <class T, class T4, unsigned N>
__device__ void fetch(Function function, cudaTextureObject_t tex, const float4 (&arguments)[N], int component,
                      T (&values)[N]) {
    // The function is chosen outside the loop, so that all N fetches are in flight at once.
    const auto each = [&](auto call) {
        for (unsigned i = 0; i < N; ++i) {
            const auto value = call(arguments[i]);
            memcpy(&values[i], &value, sizeof(T));
        }
    };
    switch (function) {
    case Function::Tex1Dfetch: return each([&](float4 a) { return tex1Dfetch<T>(tex, __float_as_int(a.x)); });
    case Function::Tex1D: return each([&](float4 a) { return tex1D<T>(tex, a.x); });
    case Function::Tex2D: return each([&](float4 a) { return tex2D<T>(tex, a.x, a.y); });
    case Function::Tex3D: return each([&](float4 a) { return tex3D<T>(tex, a.x, a.y, a.z); });
    case Function::Tex1DLayered: return each([&](float4 a) { return tex1DLayered<T>(tex, a.x, __float_as_int(a.y)); });
    case Function::Tex2DLayered:
        return each([&](float4 a) { return tex2DLayered<T>(tex, a.x, a.y, __float_as_int(a.z)); });
    case Function::TexCubemap: return each([&](float4 a) { return texCubemap<T>(tex, a.x, a.y, a.z); });
    case Function::TexCubemapLayered:
        return each([&](float4 a) { return texCubemapLayered<T>(tex, a.x, a.y, a.z, __float_as_int(a.w)); });
    case Function::Tex2Dgather: return each([&](float4 a) { return tex2Dgather<T4>(tex, a.x, a.y, component); });
    case Function::Tex1DLod: return each([&](float4 a) { return tex1DLod<T>(tex, a.x, a.y); });
    case Function::Tex2DLod: return each([&](float4 a) { return tex2DLod<T>(tex, a.x, a.y, a.z); });
    case Function::Tex3DLod: return each([&](float4 a) { return tex3DLod<T>(tex, a.x, a.y, a.z, a.w); });
    }
}

} // namespace texelscope::kernels
