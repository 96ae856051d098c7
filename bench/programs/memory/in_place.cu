// Adds a multiple of one vector to another in place, with both on the host and on the device: 1 GiB.
#include "../harness/cuda_host.h"
#include "../harness/peak_memory.h"
#include "../harness/rounds.h"

__global__ void saxpy(float a, const float* x, float* y, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}

int main() {
    const int n = 64 << 20;
    std::vector<float> hostX = generated(n, noise), hostY = hostX;
    Buffer<float> x(n), y(n);
    x.write(hostX.data());
    y.write(hostY.data());
    saxpy<<<n / 256, 256>>>(1, x, y, n);
    require(cudaMemcpy(hostY.data(), y, n * sizeof(float), cudaMemcpyDeviceToHost));
    reportMemory(4 * sizeof(float) * n);
    return hostY.back() != 2 * hostX.back();
}
