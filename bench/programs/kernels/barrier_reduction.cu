// Sums each block's elements as a tree in shared memory.
#include "../harness/portable.h"

#define BLOCK 256

#ifdef DEVICE_CODE
__global__ void reduce(GLOBAL const float* in, GLOBAL float* out, int n) {
    __shared__ float partial[BLOCK];
    const int thread = threadIdx.x;
    const int i = GLOBAL_X;
    partial[thread] = i < n ? in[i] : 0;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (thread < stride) partial[thread] += partial[thread + stride];
        __syncthreads();
    }
    if (thread == 0) out[blockIdx.x] = partial[0];
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(1 << 16, 1 << 23);
    Input<float> in(n, noise);
    Buffer<float> out(n / BLOCK);
    const double seconds = rounds.time([&](int) { LAUNCH(reduce, n / BLOCK, BLOCK, in, out, n); }, in);
    report(seconds, out.read());
}
#endif
