#include "bare_sweep.hpp"

__global__ void bareSweep(cudaTextureObject_t texture, cudaSurfaceObject_t surface, float step) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    surf2Dwrite(tex2D<float4>(texture, (x + 0.5f) * step - 0.05f, (y + 0.5f) * step - 0.05f), surface, x * 16, y);
}

void launchBareSweep(cudaTextureObject_t texture, cudaSurfaceObject_t surface, unsigned side) {
    bareSweep<<<dim3(side / 32, side / 8), dim3(32, 8)>>>(texture, surface, 1.1f / side);
}
