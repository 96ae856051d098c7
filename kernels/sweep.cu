#include "fetch.cuh"
#include "sweep.hpp"

#include <algorithm>
#include <type_traits>

namespace texelscope::kernels {
namespace {

/// The raw words of one sample. The width is a template parameter, as some compilers mishandle a run-time choice.
template <class Scalar, class T, class T4> struct Sampling {
    using Vector = T;
    static constexpr unsigned width = sizeof(T) / 4;

    static __device__ T at(const Sweep& s, unsigned x, unsigned y, unsigned z) {
        const float4 arguments =
            s.list ? make_float4(s.x[x], s.y[x], s.z[x], s.w[x])
                   : make_float4(s.x[x], s.y[y], s.z[z == 0 ? 0 : z % s.zCount], s.w[z == 0 ? 0 : z / s.zCount]);
        T value = fetch<T, T4>(s.function, s.texture, arguments, s.gatherComponent);
        if (s.square) {
            // Unsigned, since signed overflow is undefined.
            std::conditional_t<std::is_same_v<Scalar, float>, float, unsigned> parts[width];
            memcpy(parts, &value, sizeof value);
            for (auto& part : parts) part *= part;
            memcpy(&value, parts, sizeof value);
        }
        return value;
    }
};

template <class S> __global__ void sweepKernel(Sweep sweep, Target target) {
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
    const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
    if (y >= sweep.shape.y || z >= sweep.shape.z) return;
    if (sweep.guardLetsOneThrough ? x > sweep.shape.x : x >= sweep.shape.x) return;
    if (x == sweep.shape.x) {
        // A real program would write past its output here. This one counts the thread instead.
        atomicAdd(target.strayWrites, 1);
        return;
    }

    const typename S::Vector value = S::at(sweep, x, y, z);
    const unsigned index = (z * sweep.shape.y + y) * sweep.shape.x + x;
    if (target.memory != nullptr) {
        reinterpret_cast<typename S::Vector*>(target.memory)[index] = value;
    } else if (target.surface != 0) {
        const unsigned column = index & ((1U << target.rowShift) - 1);
        surf2Dwrite(value, target.surface, static_cast<int>(column * sizeof value),
                    static_cast<int>(index >> target.rowShift));
    }
}

__device__ void count(ComponentTally& tally, Lane lane, unsigned word) {
    const unsigned magnitude = lane == Lane::Float ? word & 0x7FFFFFFFU : word;
    if (lane == Lane::Float && magnitude >= 0x7F800000U) {
        ++tally.nonFinite;
        return;
    }
    unsigned key = lane == Lane::Unsigned ? word : word ^ 0x80000000U;
    if (lane == Lane::Float && word >= 0x80000000U) key = ~word;
    tally.invertedMinKey = max(tally.invertedMinKey, ~key);
    tally.maxKey = max(tally.maxKey, key);
    tally.zeros += magnitude == 0 ? 1 : 0;
}

__device__ void mergeAtomically(ComponentTally& into, const ComponentTally& part) {
    atomicMax(&into.invertedMinKey, part.invertedMinKey);
    atomicMax(&into.maxKey, part.maxKey);
    if (part.zeros != 0) atomicAdd(&into.zeros, part.zeros);
    if (part.nonFinite != 0) atomicAdd(&into.nonFinite, part.nonFinite);
}

template <class S> __global__ void tallyKernel(Sweep sweep, ComponentTally* tallies) {
    __shared__ ComponentTally block[S::width];
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    if (thread < S::width) block[thread] = {};
    __syncthreads();

    ComponentTally mine[S::width] = {};
    for (unsigned z = blockIdx.z; z < sweep.covered.z; z += gridDim.z) {
        for (unsigned y = blockIdx.y * blockDim.y + threadIdx.y; y < sweep.covered.y; y += gridDim.y * blockDim.y) {
            for (unsigned x = blockIdx.x * blockDim.x + threadIdx.x; x < sweep.covered.x; x += gridDim.x * blockDim.x) {
                const typename S::Vector value = S::at(sweep, x, y, z);
                unsigned words[S::width];
                memcpy(words, &value, sizeof value);
                for (unsigned c = 0; c < S::width; ++c) count(mine[c], sweep.lane, words[c]);
            }
        }
    }
    for (unsigned c = 0; c < S::width; ++c) mergeAtomically(block[c], mine[c]);
    __syncthreads();
    if (thread < S::width) mergeAtomically(tallies[thread], block[thread]);
}

template <class Scalar, class T2, class T4, class Launch> void withWidth(unsigned components, Launch launch) {
    if (components == 1) launch(Sampling<Scalar, Scalar, T4>());
    else if (components == 2) launch(Sampling<Scalar, T2, T4>());
    else launch(Sampling<Scalar, T4, T4>());
}

template <class Launch> cudaError_t withFetchType(const Sweep& sweep, Launch launch) {
    if (sweep.lane == Lane::Float) withWidth<float, float2, float4>(sweep.components, launch);
    else if (sweep.lane == Lane::Signed) withWidth<int, int2, int4>(sweep.components, launch);
    else withWidth<unsigned, uint2, uint4>(sweep.components, launch);
    return cudaGetLastError();
}

} // namespace

cudaError_t launchSweep(const Sweep& sweep, const Target& target, dim3 grid, dim3 block) {
    return withFetchType(sweep,
                         [&](auto sampling) { sweepKernel<decltype(sampling)><<<grid, block>>>(sweep, target); });
}

cudaError_t launchTally(const Sweep& sweep, ComponentTally* tallies) {
    const dim3 block(32, 8);
    const dim3 grid(std::min(sweep.shape.x / block.x + 1, 32U), std::min(sweep.shape.y / block.y + 1, 32U),
                    std::min(sweep.shape.z, 4U));
    return withFetchType(sweep,
                         [&](auto sampling) { tallyKernel<decltype(sampling)><<<grid, block>>>(sweep, tallies); });
}

} // namespace texelscope::kernels
