// Hillis and Steele's inclusive scan of each block's elements.
#include "../harness/portable.h"

#define BLOCK 256

#ifdef DEVICE_CODE
__global__ void scan(GLOBAL const float* in, GLOBAL float* out, int n) {
    __shared__ float sums[BLOCK];
    const int thread = threadIdx.x;
    const int i = GLOBAL_X;
    sums[thread] = i < n ? in[i] : 0;
    __syncthreads();
    for (int offset = 1; offset < BLOCK; offset *= 2) {
        const float before = thread >= offset ? sums[thread - offset] : 0;
        __syncthreads();
        sums[thread] += before;
        __syncthreads();
    }
    if (i < n) out[i] = sums[thread];
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(1 << 16, 1 << 23);
    Input<float> in(n, noise);
    Buffer<float> out(n);
    const double seconds = rounds.time([&](int) { LAUNCH(scan, n / BLOCK, BLOCK, in, out, n); }, in);
    report(seconds, out.read());
}
#endif
