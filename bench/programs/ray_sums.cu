// Sums a texture along a curve for each pixel, and prints how many seconds the launch took.
// Usage: ray_sums SIDE SAMPLES
#include "harness/clock.h"

#include <cstdio>
#include <vector>

__global__ void sumRays(cudaTextureObject_t picture, float* out, int side, int samples) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side) return;
    float sum = 0;
    for (int i = 0; i < samples; ++i) {
        const float along = float(i) / samples;
        const float value = tex2D<float>(picture, x + 40 * along, y + 40 * along * along);
        sum += along * value;
    }
    out[y * side + x] = sum;
}

int main(int, char** words) {
    const int side = atoi(words[1]);
    const int samples = atoi(words[2]);
    const size_t rowBytes = side * sizeof(float);
    std::vector<float> texels(side * side);
    for (int i = 0; i < side * side; ++i) texels[i] = i % 251;

    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaMallocArray(&resource.res.array.array, &format, side, side);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), rowBytes, rowBytes, side,
                        cudaMemcpyHostToDevice);
    cudaTextureDesc settings = {};
    settings.addressMode[0] = settings.addressMode[1] = cudaAddressModeClamp;
    settings.filterMode = cudaFilterModeLinear;
    cudaTextureObject_t picture = 0;
    cudaCreateTextureObject(&picture, &resource, &settings, nullptr);

    float* out;
    cudaMalloc(&out, rowBytes * side);
    const dim3 blocks((side + 15) / 16, (side + 15) / 16);
    printf("%g\n", secondsOf([&] {
               sumRays<<<blocks, dim3(16, 16)>>>(picture, out, side, samples);
               cudaDeviceSynchronize();
           }));
}
