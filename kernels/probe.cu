#include "probe.hpp"

namespace texelscope::kernels {
namespace {

__global__ void store(unsigned* target, unsigned value) { *target = value; }

} // namespace

cudaError_t launchProbe(unsigned* target, unsigned value) {
    store<<<1, 1>>>(target, value);
    return cudaGetLastError();
}

} // namespace texelscope::kernels
