// Multiplies square matrices through tiles in shared memory.
#include "../harness/portable.h"

#define TILE 16

#ifdef DEVICE_CODE
__global__ void multiply(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n) {
    __shared__ float tileA[TILE][TILE];
    __shared__ float tileB[TILE][TILE];
    const int tx = threadIdx.x;
    const int ty = threadIdx.y;
    const int row = blockIdx.y * TILE + ty;
    const int column = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tileA[ty][tx] = a[row * n + start + tx];
        tileB[ty][tx] = b[(start + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += tileA[ty][k] * tileB[k][tx];
        __syncthreads();
    }
    c[row * n + column] = sum;
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 512);
    Input<float> a(n * n, noise);
    Input<float> b(n * n, noise);
    Buffer<float> c(n * n);
    const auto launches = [&](int) { LAUNCH(multiply, dim3(n / TILE, n / TILE), dim3(TILE, TILE), a, b, c, n); };
    const double seconds = rounds.time(launches, a);
    report(seconds, c.read());
}
#endif
