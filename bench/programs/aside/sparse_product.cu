// Multiplies a vector by a matrix of compressed rows, which have 4 to 12 entries near the diagonal.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void multiply(GLOBAL const int* starts, GLOBAL const int* columns, GLOBAL const float* entries,
                         GLOBAL const float* x, GLOBAL float* y, int n) {
    const int row = GLOBAL_X;
    if (row >= n) return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; ++k) sum += entries[k] * x[columns[k]];
    y[row] = sum;
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(1 << 16, 1 << 21);
    const Input<int> starts(n + 1, [](size_t row) { return static_cast<int>(8 * row + scramble(row) % 5); });
    const int entryCount = 8 * n + 4;
    const Input<int> columns(entryCount, [&](size_t k) { return static_cast<int>((k / 8 + scramble(k) % 4096) % n); });
    const Input<float> entries(entryCount, noise);
    Input<float> x(n, noise);
    Buffer<float> y(n);
    const auto launches = [&](int) { LAUNCH(multiply, n / 256, 256, starts, columns, entries, x, y, n); };
    const double seconds = rounds.time(launches, x);
    report(seconds, y.read());
}
#endif
