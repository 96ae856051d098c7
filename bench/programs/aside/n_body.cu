// Sums the pull of all bodies on each, through tiles in shared memory.
#include "../harness/portable.h"

#define BLOCK 128

#ifdef DEVICE_CODE
__global__ void attract(GLOBAL const float4* bodies, GLOBAL float* pulls, int n) {
    __shared__ float4 tile[BLOCK];
    const int i = GLOBAL_X;
    const float4 own = bodies[i];
    float ax = 0, ay = 0, az = 0;
    for (int start = 0; start < n; start += BLOCK) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (int k = 0; k < BLOCK; ++k) {
            const float4 other = tile[k];
            const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            const float strength = other.w * inverse * inverse * inverse;
            ax += dx * strength;
            ay += dy * strength;
            az += dz * strength;
        }
        __syncthreads();
    }
    pulls[3 * i] = ax;
    pulls[3 * i + 1] = ay;
    pulls[3 * i + 2] = az;
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    // Every thread visits every body, so even the large size has few threads.
    const int n = rounds.size(1024, 4096);
    Input<float4> bodies(n, [](size_t i) { return float4{noise(3 * i), noise(3 * i + 1), noise(3 * i + 2), 1}; });
    Buffer<float> pulls(3 * n);
    const double seconds = rounds.time([&](int) { LAUNCH(attract, n / BLOCK, BLOCK, bodies, pulls, n); }, bodies);
    report(seconds, pulls.read(), 1e-4);
}
#endif
