// Multiplies square matrices straight from global memory.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void multiply(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n) {
    const int column = GLOBAL_X;
    const int row = GLOBAL_Y;
    if (row >= n || column >= n) return;
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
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
    const auto launches = [&](int) { LAUNCH(multiply, dim3(n / 16, n / 16), dim3(16, 16), a, b, c, n); };
    const double seconds = rounds.time(launches, a);
    report(seconds, c.read());
}
#endif
