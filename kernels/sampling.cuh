#pragma once

#include "fetch.cuh"
#include "surface_read.cuh"
#include "sweep.hpp"

#include <type_traits>

namespace texelscope::kernels {

/// The samples of a sweep for one fetch type. The width is a template parameter, as some compilers mishandle a
/// run-time choice.
template <class Part, class T, class T4, bool ThroughSurface> struct Sampling {
    using Scalar = Part;
    using Vector = T;
    static constexpr unsigned width = sizeof(T) / 4;

    static __device__ T at(const Sweep& s, unsigned x, unsigned y, unsigned z) {
        float arguments[maxArguments];
        s.arguments.at(x, y, z, arguments);
        T value;
        if constexpr (ThroughSurface) {
            unsigned words[width];
            readSurfaceWords<width>(s.surface, arguments, words);
            memcpy(&value, words, sizeof words);
        } else {
            value = fetch<T, T4>(s.function, s.texture, arguments, s.gatherComponent);
        }
        if (!s.square && (std::is_same_v<Scalar, float> || s.lostBits == 0)) return value;
        // Unsigned, since signed overflow is undefined.
        std::conditional_t<std::is_same_v<Scalar, float>, float, unsigned> parts[width];
        memcpy(parts, &value, sizeof parts);
        for (auto& part : parts) {
            if (s.square) part *= part;
            // What tex2D<char> and its like do with the 32 bits that the texture unit returns.
            if constexpr (!std::is_same_v<Scalar, float>)
                part = static_cast<unsigned>(static_cast<Scalar>(part << s.lostBits) >> s.lostBits);
        }
        memcpy(&value, parts, sizeof parts);
        return value;
    }
};

template <class Scalar, class T, class T4, class Launch> void withHandle(const Sweep& sweep, Launch launch) {
    if (sweep.surface.width != 0) launch(Sampling<Scalar, T, T4, true>());
    else launch(Sampling<Scalar, T, T4, false>());
}

template <class Scalar, class T2, class T4, class Launch> void withWidth(const Sweep& sweep, Launch launch) {
    if (sweep.components == 1) withHandle<Scalar, Scalar, T4>(sweep, launch);
    else if (sweep.components == 2) withHandle<Scalar, T2, T4>(sweep, launch);
    else withHandle<Scalar, T4, T4>(sweep, launch);
}

/// Calls `launch` with the Sampling that the sweep asks for.
template <class Launch> cudaError_t withFetchType(const Sweep& sweep, Launch launch) {
    if (sweep.lane == Lane::Float) withWidth<float, float2, float4>(sweep, launch);
    else if (sweep.lane == Lane::Signed) withWidth<int, int2, int4>(sweep, launch);
    else withWidth<unsigned, uint2, uint4>(sweep, launch);
    return cudaGetLastError();
}

template <class Vector> __device__ void writeToSurface(const Target& target, unsigned index, const Vector& value) {
    const unsigned column = index & ((1U << target.rowShift) - 1);
    surf2Dwrite(value, target.surface, static_cast<int>(column * sizeof value),
                static_cast<int>(index >> target.rowShift));
}

} // namespace texelscope::kernels
