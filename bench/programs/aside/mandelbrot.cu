// Counts the steps until each point leaves Mandelbrot's set, a little further right in each round.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void escape(GLOBAL int* steps, int n, float left) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    if (x >= n || y >= n) return;
    const float real = left + 3.0f * x / n;
    const float imaginary = -1.5f + 3.0f * y / n;
    float u = 0, v = 0;
    int step = 0;
    for (; step < 64 && u * u + v * v < 4; ++step) {
        const float next = u * u - v * v + real;
        v = 2 * u * v + imaginary;
        u = next;
    }
    steps[y * n + x] = step;
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 1536);
    Buffer<int> steps(n * n);
    const double seconds = rounds.time(
        [&](int round) { LAUNCH(escape, dim3(n / 16, n / 16), dim3(16, 16), steps, n, -2.25f + 0.001f * round); });
    // At the set's edge, the count depends on which operations a compiler fuses.
    report(seconds, steps.read(), 1e-3);
}
#endif
