#include "sampling.cuh"

#include <algorithm>
#include <limits>

namespace texelscope::kernels {
namespace {

constexpr unsigned threads = 256;
/// With fewer on each multiprocessor, the fetches' latency would show.
constexpr unsigned residentBlocks = 4;

__device__ unsigned keyOf(unsigned value) { return value; }
__device__ unsigned keyOf(int value) { return static_cast<unsigned>(value) ^ 0x80000000U; }
__device__ unsigned keyOf(float value) {
    const unsigned word = __float_as_uint(value);
    return word >= 0x80000000U ? ~word : word ^ 0x80000000U;
}

/// One thread's tally of one component, in the samples' own type, which takes fewer instructions than keys do.
template <class Scalar> struct Running {
    static constexpr bool real = std::is_same_v<Scalar, float>;
    static constexpr Scalar highest = std::numeric_limits<Scalar>::max();
    static constexpr Scalar lowest = std::numeric_limits<Scalar>::lowest();
    Scalar low = highest;
    Scalar high = lowest;
    unsigned zeros = 0;
    unsigned nonFinite = 0;

    __device__ void add(Scalar value) {
        if constexpr (real) {
            if (!isfinite(value)) {
                ++nonFinite;
                return;
            }
        }
        low = min(low, value);
        high = max(high, value);
        if (value == 0) ++zeros;
    }
};

__device__ void mergeAtomically(ComponentTally& into, const ComponentTally& part) {
    atomicMax(&into.invertedMinKey, part.invertedMinKey);
    atomicMax(&into.maxKey, part.maxKey);
    if (part.zeros != 0) atomicAdd(&into.zeros, part.zeros);
    if (part.nonFinite != 0) atomicAdd(&into.nonFinite, part.nonFinite);
}

template <class S>
__global__ void __launch_bounds__(threads, residentBlocks)
    tallyKernel(Sweep sweep, unsigned rowStep, Target target, ComponentTally* tallies) {
    __shared__ ComponentTally block[S::width];
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    if (thread < S::width) block[thread] = {};
    __syncthreads();

    Running<typename S::Scalar> mine[S::width];
    const uint3 end = sweep.covered;
    const unsigned firstRow = (blockIdx.y * blockDim.y + threadIdx.y) * rowStep;
    for (unsigned z = blockIdx.z; z < end.z; z += gridDim.z) {
        for (unsigned y = firstRow; y < end.y; y += gridDim.y * blockDim.y * rowStep) {
            for (unsigned x = blockIdx.x * blockDim.x + threadIdx.x; x < end.x; x += gridDim.x * blockDim.x) {
                const typename S::Vector value = S::at(sweep, x, y, z);
                typename S::Scalar parts[S::width];
                memcpy(parts, &value, sizeof parts);
                for (unsigned c = 0; c < S::width; ++c) mine[c].add(parts[c]);
                if (target.surface != 0) writeToSurface(target, (z * sweep.shape.y + y) * sweep.shape.x + x, value);
            }
        }
    }
    for (unsigned c = 0; c < S::width; ++c)
        mergeAtomically(block[c], {~keyOf(mine[c].low), keyOf(mine[c].high), mine[c].zeros, mine[c].nonFinite});
    __syncthreads();
    if (thread < S::width) mergeAtomically(tallies[thread], block[thread]);
}

} // namespace

cudaError_t launchTally(const Sweep& sweep, unsigned rowStep, const Target& target, ComponentTally* tallies) {
    const unsigned rows = std::min(sweep.shape.y, sweep.shape.x < threads / 2 ? 8U : 2U);
    const dim3 block(threads / rows, rows);
    // Enough blocks to fill a large GPU; more would only lengthen the merge.
    unsigned blocksLeft = 512;
    const auto take = [&](unsigned count, unsigned step) {
        const unsigned blocks = std::min((count + step - 1) / step, blocksLeft);
        blocksLeft /= blocks;
        return blocks;
    };
    const dim3 grid{take(sweep.shape.x, block.x), take(sweep.shape.y, block.y * rowStep), take(sweep.shape.z, 1)};
    return withFetchType(sweep, [&](auto sampling) {
        tallyKernel<decltype(sampling)><<<grid, block>>>(sweep, rowStep, target, tallies);
    });
}

} // namespace texelscope::kernels
