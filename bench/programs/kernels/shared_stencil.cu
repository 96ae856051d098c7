// A five-point stencil on a tile with a halo in shared memory.
#include "../harness/portable.h"

#define TILE 16

#ifdef DEVICE_CODE
__global__ void relax(GLOBAL const float* in, GLOBAL float* out, int n) {
    __shared__ float tile[TILE + 2][TILE + 2];
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    const int tx = threadIdx.x + 1;
    const int ty = threadIdx.y + 1;
    const int i = y * n + x;
    tile[ty][tx] = in[i];
    if (tx == 1) tile[ty][0] = x > 0 ? in[i - 1] : 0;
    if (tx == TILE) tile[ty][TILE + 1] = x < n - 1 ? in[i + 1] : 0;
    if (ty == 1) tile[0][tx] = y > 0 ? in[i - n] : 0;
    if (ty == TILE) tile[TILE + 1][tx] = y < n - 1 ? in[i + n] : 0;
    __syncthreads();
    out[i] = 0.2f * (tile[ty][tx] + tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx]);
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 4096);
    Input<float> in(n * n, noise);
    Buffer<float> out(n * n);
    const auto launches = [&](int) { LAUNCH(relax, dim3(n / TILE, n / TILE), dim3(TILE, TILE), in, out, n); };
    const double seconds = rounds.time(launches, in);
    report(seconds, out.read());
}
#endif
