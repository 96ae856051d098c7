// Adds two vectors, with all three on the host and on the device: about 1 GiB.
#include "../harness/cuda_host.h"
#include "../harness/peak_memory.h"

__global__ void add(const float* a, const float* b, float* sums, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) sums[i] = a[i] + b[i];
}

int main() {
    const int n = 43 << 20;
    const std::vector<float> hostA(n, 1), hostB(n, 2);
    Buffer<float> a(n), b(n), sums(n);
    a.write(hostA.data());
    b.write(hostB.data());
    add<<<n / 256, 256>>>(a, b, sums, n);
    const std::vector<float> result = sums.read();
    reportMemory(6 * sizeof(float) * n);
    return result.back() != 3;
}
