// Relaxes a grid back and forth between two buffers, with the first and last states on the host: 1 GiB.
#include "../harness/cuda_host.h"
#include "../harness/peak_memory.h"
#include "../harness/rounds.h"

__global__ void relax(const float* in, float* out, int n) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    const int i = y * n + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

int main() {
    const int n = 8192;
    // Memory that holds one value throughout would need no copy.
    const std::vector<float> first = generated(n * n, noise);
    Buffer<float> even(n * n), odd(n * n);
    even.write(first.data());
    for (int step = 0; step < 4; step += 2) {
        relax<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(even, odd, n);
        relax<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(odd, even, n);
    }
    const std::vector<float> last = even.read();
    reportMemory(4 * sizeof(float) * n * n);
    return !(std::fabs(last[n * n / 2 + n / 2]) < 1);
}
