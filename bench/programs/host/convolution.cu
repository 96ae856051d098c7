// The reference for a 5 x 5 convolution, on arrays from malloc.
#include "../harness/timing.h"

#include <cstdlib>

int clampIndex(int index, int count) { return index < 0 ? 0 : index >= count ? count - 1 : index; }

void convolve(const float* in, const float* weights, float* out, int n, int radius) {
    for (int y = 0; y < n; ++y) {
        for (int x = 0; x < n; ++x) {
            float sum = 0;
            for (int dy = -radius; dy <= radius; ++dy) {
                for (int dx = -radius; dx <= radius; ++dx) {
                    sum += in[clampIndex(y + dy, n) * n + clampIndex(x + dx, n)] *
                           weights[(dy + radius) * (2 * radius + 1) + dx + radius];
                }
            }
            out[y * n + x] = sum;
        }
    }
}

int main() {
    const int n = 1536;
    const int radius = 2;
    const int taps = (2 * radius + 1) * (2 * radius + 1);
    float* in = (float*)malloc(n * n * sizeof(float));
    float* out = (float*)malloc(n * n * sizeof(float));
    float* weights = (float*)malloc(taps * sizeof(float));
    for (int i = 0; i < taps; ++i) weights[i] = noise(i);
    const double seconds = medianSeconds(hostRounds, [&](int round) {
        for (int i = 0; i < n * n; ++i) in[i] = noise(i + round);
        return secondsOf([&] { convolve(in, weights, out, n, radius); });
    });
    report(seconds, std::vector<float>(out, out + n * n));
    free(in);
    free(out);
    free(weights);
}
