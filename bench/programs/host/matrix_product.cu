// The reference for a matrix product, on std::vector.
#include "../harness/timing.h"

void multiply(const std::vector<float>& a, const std::vector<float>& b, std::vector<float>& c, int n) {
    for (int row = 0; row < n; ++row) {
        for (int column = 0; column < n; ++column) {
            float sum = 0;
            for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
            c[row * n + column] = sum;
        }
    }
}

int main() {
    const int n = 500;
    std::vector<float> a(n * n), b(n * n), c(n * n);
    const double seconds = medianSeconds(hostRounds, [&](int round) {
        for (int i = 0; i < n * n; ++i) {
            a[i] = noise(i + round);
            b[i] = noise(2 * i);
        }
        return secondsOf([&] { multiply(a, b, c, n); });
    });
    report(seconds, c);
}
