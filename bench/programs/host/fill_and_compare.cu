// What surrounds a vector sum: inputs from rand, the expected result, and a comparison with it.
#include "../harness/timing.h"

#include <cstdlib>

void fill(float* values, int n) {
    for (int i = 0; i < n; ++i) values[i] = rand() / (float)RAND_MAX;
}

int mismatches(const float* a, const float* b, const float* sums, int n) {
    int count = 0;
    for (int i = 0; i < n; ++i) {
        if (fabsf(a[i] + b[i] - sums[i]) > 1e-5f) ++count;
    }
    return count;
}

int main() {
    const int n = 1 << 22;
    float* a = new float[n];
    float* b = new float[n];
    float* sums = new float[n];
    int wrong = 0;
    const double seconds = medianSeconds(hostRounds, [&](int) {
        return secondsOf([&] {
            fill(a, n);
            fill(b, n);
            for (int i = 0; i < n; ++i) sums[i] = a[i] + b[i];
            wrong += mismatches(a, b, sums, n);
        });
    });
    report(seconds, std::vector<float>(sums, sums + n));
    delete[] a;
    delete[] b;
    delete[] sums;
    return wrong != 0;
}
