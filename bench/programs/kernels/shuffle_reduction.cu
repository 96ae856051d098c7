// Sums each warp by shuffles, then the warps' sums. OpenCL 1.2 has no shuffle, so it adds in local memory.
#include "../harness/portable.h"

#define BLOCK 256
#define WARP 32

#ifdef DEVICE_CODE
#ifdef __CUDACC__
__device__ float warpSum(float value) {
    for (int offset = WARP / 2; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void reduce(const float* in, float* out, int n) {
    __shared__ float warpSums[BLOCK / WARP];
    const int lane = threadIdx.x % WARP;
    const int warp = threadIdx.x / WARP;
    const int i = GLOBAL_X;
    float sum = warpSum(i < n ? in[i] : 0);
    if (lane == 0) warpSums[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        sum = warpSum(lane < BLOCK / WARP ? warpSums[lane] : 0);
        if (lane == 0) out[blockIdx.x] = sum;
    }
}
#else
__kernel void reduce(__global const float* in, __global float* out, int n) {
    __local float partial[BLOCK];
    const int thread = get_local_id(0);
    const int i = get_global_id(0);
    partial[thread] = i < n ? in[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int offset = WARP / 2; offset > 0; offset /= 2) {
        if (thread % WARP < offset) partial[thread] += partial[thread + offset];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (thread == 0) {
        float sum = 0;
        for (int first = 0; first < BLOCK; first += WARP) sum += partial[first];
        out[get_group_id(0)] = sum;
    }
}
#endif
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
