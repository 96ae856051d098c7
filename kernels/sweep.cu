#include "sampling.cuh"

namespace texelscope::kernels {
namespace {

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
    if (target.memory != nullptr) reinterpret_cast<typename S::Vector*>(target.memory)[index] = value;
    else if (target.surface != 0) writeToSurface(target, index, value);
}

} // namespace

cudaError_t launchSweep(const Sweep& sweep, const Target& target, dim3 grid, dim3 block) {
    return withFetchType(sweep,
                         [&](auto sampling) { sweepKernel<decltype(sampling)><<<grid, block>>>(sweep, target); });
}

} // namespace texelscope::kernels
