// Times one launch, and then a thousand of them on unchanged input, as a program that measures a GPU does.
// It prints one line: "once SECONDS repeated SECONDS".
#include "harness/clock.h"
#include "harness/cuda_host.h"

__global__ void scale(const float* in, float* out, int n, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = factor * in[i];
}

int main() {
    const int n = 1 << 20;
    Buffer<float> in(n), out(n);
    in.write(std::vector<float>(n, 1).data());
    const auto timeLaunches = [&](int count, float factor) {
        return secondsOf([&] {
            for (int i = 0; i < count; ++i) scale<<<n / 256, 256>>>(in, out, n, factor);
            finish();
        });
    };
    const double once = medianSeconds(5, [&](int round) { return timeLaunches(1, 2.0f + round); });
    printf("once %.6g repeated %.6g\n", once, timeLaunches(1000, 0.5f));
    return out.read().back() != 0.5f;
}
