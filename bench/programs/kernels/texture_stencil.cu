// Heat spreads over many launches, each of which reads as a texture what the last one wrote.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void spread(TEXTURE_2D in, TARGET_2D out, int n) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    const float u = x + 0.5f;
    const float v = y + 0.5f;
    const float here = FETCH_NEAREST_2D(in, u, v);
    const float around = FETCH_NEAREST_2D(in, u - 1, v) + FETCH_NEAREST_2D(in, u + 1, v) +
                         FETCH_NEAREST_2D(in, u, v - 1) + FETCH_NEAREST_2D(in, u, v + 1);
    STORE_2D(out, x, y, n, here + 0.1f * (around - 4 * here));
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 512);
    const int steps = 20;
    Canvas even(generated(n * n, noise), n);
    Canvas odd(std::vector<float>(n * n), n);
    const double seconds = rounds.time([&](int) {
        for (int step = 0; step < steps; step += 2) {
            LAUNCH(spread, dim3(n / 16, n / 16), dim3(16, 16), even.texture(), odd.target(), n);
            LAUNCH(spread, dim3(n / 16, n / 16), dim3(16, 16), odd.texture(), even.target(), n);
        }
    });
    report(seconds / steps, even.read());
}
#endif
