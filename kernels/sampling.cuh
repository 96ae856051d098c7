#pragma once

#include "fetch.cuh"
#include "sweep.hpp"

#include <type_traits>

namespace texelscope::kernels {

/// The samples of a sweep for one fetch type. The width is a template parameter, as some compilers mishandle a
/// run-time choice.
template <class Part, class T, class T4> struct Sampling {
    using Scalar = Part;
    using Vector = T;
    static constexpr unsigned width = sizeof(T) / 4;

    /// N samples of one row, at the columns `x`.
    template <unsigned N>
    static __device__ void at(const Sweep& s, const unsigned (&x)[N], unsigned y, unsigned z, T (&values)[N]) {
        float arguments[N][maxArguments];
        s.arguments.at(x, y, z, arguments);
        fetch<T, T4>(s.function, s.texture, arguments, s.gatherComponent, values);
        if (!s.square) return;
        // Unsigned, since signed overflow is undefined.
        std::conditional_t<std::is_same_v<Scalar, float>, float, unsigned> parts[N * width];
        memcpy(parts, values, sizeof parts);
        for (auto& part : parts) part *= part;
        memcpy(values, parts, sizeof parts);
    }
};

template <class Scalar, class T2, class T4, class Launch> void withWidth(unsigned components, Launch launch) {
    if (components == 1) launch(Sampling<Scalar, Scalar, T4>());
    else if (components == 2) launch(Sampling<Scalar, T2, T4>());
    else launch(Sampling<Scalar, T4, T4>());
}

/// Calls `launch` with the Sampling that the sweep asks for.
template <class Launch> cudaError_t withFetchType(const Sweep& sweep, Launch launch) {
    if (sweep.lane == Lane::Float) withWidth<float, float2, float4>(sweep.components, launch);
    else if (sweep.lane == Lane::Signed) withWidth<int, int2, int4>(sweep.components, launch);
    else withWidth<unsigned, uint2, uint4>(sweep.components, launch);
    return cudaGetLastError();
}

} // namespace texelscope::kernels
