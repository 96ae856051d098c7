// Adds a multiple of one vector to another, in place.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void saxpy(int n, float a, GLOBAL const float* x, GLOBAL float* y) {
    const int i = GLOBAL_X;
    if (i < n) y[i] = a * x[i] + y[i];
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(1 << 16, 1 << 25);
    Input<float> x(n, noise);
    Buffer<float> y(n);
    const double seconds = rounds.time([&](int round) { LAUNCH(saxpy, n / 256, 256, n, 2.0f + round, x, y); });
    report(seconds, y.read());
}
#endif
