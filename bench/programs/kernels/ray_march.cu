// Composites trilinear samples along rays through a volume, from another direction in each round.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void march(TEXTURE_3D volume, GLOBAL float* out, int n, int side, int steps, float slant) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    if (x >= n || y >= n) return;
    const float u = (x + 0.5f) / n - 0.5f;
    const float v = (y + 0.5f) / n - 0.5f;
    float light = 0;
    float clearness = 1;
    for (int step = 0; step < steps && clearness > 0.01f; ++step) {
        const float depth = (step + 0.5f) / steps;
        const float spread = 0.6f + 0.3f * depth;
        const float sample = FETCH_LINEAR_3D(volume, (0.5f + u * spread + slant * depth) * side,
                                             (0.5f + v * spread) * side, depth * side);
        const float opacity = 0.2f * fabsf(sample);
        light += clearness * opacity * sample;
        clearness *= 1 - opacity;
    }
    out[y * n + x] = light;
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 384);
    const int side = rounds.size(32, 128);
    const int steps = rounds.size(8, 32);
    const LinearTexture volume(generated(side * side * side, noise), side, 3);
    Buffer<float> out(n * n);
    const double seconds = rounds.time([&](int round) {
        LAUNCH(march, dim3(n / 16, n / 16), dim3(16, 16), volume.texture(), out, n, side, steps, 0.002f * round);
    });
    report(seconds, out.read(), filterError);
}
#endif
