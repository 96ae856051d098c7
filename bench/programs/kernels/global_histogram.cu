// Counts bytes with atomics on global memory.
#include "../harness/portable.h"

#define BINS 256

#ifdef DEVICE_CODE
__global__ void histogram(GLOBAL const unsigned char* in, GLOBAL unsigned* bins, int n) {
    const int i = GLOBAL_X;
    if (i < n) atomicAdd(&bins[in[i]], 1u);
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(1 << 16, 1 << 22);
    Input<unsigned char> in(n, [](size_t i) { return static_cast<unsigned char>(scramble(i)); });
    Buffer<unsigned> bins(BINS);
    const double seconds = rounds.time([&](int) { LAUNCH(histogram, n / 256, 256, in, bins, n); }, in);
    report(seconds, bins.read(), 1e-9);
}
#endif
