// Counts bytes with atomics on shared memory, then adds each block's counts to the total.
#include "../harness/portable.h"

#define BINS 256
#define BYTES_PER_THREAD 8

#ifdef DEVICE_CODE
__global__ void histogram(GLOBAL const unsigned char* in, GLOBAL unsigned* bins, int n) {
    __shared__ unsigned counts[BINS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int i = GLOBAL_X; i < n; i += blockDim.x * gridDim.x) atomicAdd(&counts[in[i]], 1u);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(1 << 19, 1 << 23);
    Input<unsigned char> in(n, [](size_t i) { return static_cast<unsigned char>(scramble(i)); });
    Buffer<unsigned> bins(BINS);
    const double seconds =
        rounds.time([&](int) { LAUNCH(histogram, n / BYTES_PER_THREAD / BINS, BINS, in, bins, n); }, in);
    report(seconds, bins.read(), 1e-9);
}
#endif
