// Transposes a matrix through a padded tile in shared memory.
#include "../harness/portable.h"

#define TILE 16

#ifdef DEVICE_CODE
__global__ void transpose(GLOBAL const float* in, GLOBAL float* out, int n) {
    __shared__ float tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    if (x < n && y < n) out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 4096);
    Input<float> in(n * n, noise);
    Buffer<float> out(n * n);
    const auto launches = [&](int) { LAUNCH(transpose, dim3(n / TILE, n / TILE), dim3(TILE, TILE), in, out, n); };
    const double seconds = rounds.time(launches, in);
    report(seconds, out.read());
}
#endif
