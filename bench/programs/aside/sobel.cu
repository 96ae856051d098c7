// Sobel's edges in a colour picture, through a function that turns each pixel grey.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__device__ int grey(GLOBAL const uchar4* picture, int x, int y, int n) {
    const uchar4 pixel = picture[min(max(y, 0), n - 1) * n + min(max(x, 0), n - 1)];
    return (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
}

__global__ void edges(GLOBAL const uchar4* in, GLOBAL unsigned char* out, int n) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    if (x >= n || y >= n) return;
    int across = 0, down = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            const int value = grey(in, x + dx, y + dy, n);
            across += dx * (2 - dy * dy) * value;
            down += dy * (2 - dx * dx) * value;
        }
    }
    out[y * n + x] = min((int)(abs(across) + abs(down)) / 4, 255);
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 2048);
    Input<uchar4> in(n * n, [](size_t i) {
        const auto byte = [&](int channel) { return static_cast<unsigned char>(scramble(i) >> 8 * channel); };
        return uchar4{byte(0), byte(1), byte(2), 255};
    });
    Buffer<unsigned char> out(n * n);
    const auto launches = [&](int) { LAUNCH(edges, dim3(n / 32, n / 8), dim3(32, 8), in, out, n); };
    const double seconds = rounds.time(launches, in);
    report(seconds, out.read(), 1e-9);
}
#endif
