// A Gaussian blur along rows and then columns, with its weights in constant memory.
#include "../harness/portable.h"

#define RADIUS 4

#ifdef DEVICE_CODE
__constant__ float weights[2 * RADIUS + 1] = {0.028f, 0.066f, 0.124f, 0.18f, 0.204f, 0.18f, 0.124f, 0.066f, 0.028f};

__global__ void blurRows(GLOBAL const float* in, GLOBAL float* out, int n) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    if (x >= n || y >= n) return;
    float sum = 0;
    for (int k = -RADIUS; k <= RADIUS; ++k) sum += weights[k + RADIUS] * in[y * n + min(max(x + k, 0), n - 1)];
    out[y * n + x] = sum;
}

__global__ void blurColumns(GLOBAL const float* in, GLOBAL float* out, int n) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    if (x >= n || y >= n) return;
    float sum = 0;
    for (int k = -RADIUS; k <= RADIUS; ++k) sum += weights[k + RADIUS] * in[min(max(y + k, 0), n - 1) * n + x];
    out[y * n + x] = sum;
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 2048);
    Input<float> in(n * n, noise);
    Buffer<float> between(n * n);
    Buffer<float> out(n * n);
    const auto launches = [&](int) {
        LAUNCH(blurRows, dim3(n / 16, n / 16), dim3(16, 16), in, between, n);
        LAUNCH(blurColumns, dim3(n / 16, n / 16), dim3(16, 16), between, out, n);
    };
    const double seconds = rounds.time(launches, in);
    report(seconds / 2, out.read());
}
#endif
