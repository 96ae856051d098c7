// Rotates a picture with the bilinear filter, by another angle in each round.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void turn(TEXTURE_2D picture, GLOBAL float* out, int n, float cosine, float sine) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    if (x >= n || y >= n) return;
    const float u = x + 0.5f - n / 2;
    const float v = y + 0.5f - n / 2;
    out[y * n + x] = FETCH_LINEAR_2D(picture, u * cosine - v * sine + n / 2, v * cosine + u * sine + n / 2);
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 2048);
    const LinearTexture picture(generated(n * n, noise), n, 2);
    Buffer<float> out(n * n);
    const double seconds = rounds.time([&](int round) {
        const float angle = 0.5f + 0.01f * round;
        LAUNCH(turn, dim3(n / 16, n / 16), dim3(16, 16), picture.texture(), out, n, cosf(angle), sinf(angle));
    });
    report(seconds, out.read(), filterError);
}
#endif
