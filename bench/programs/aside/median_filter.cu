// The median of each 3 x 3 window, by an insertion sort in a local array.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void median(GLOBAL const float* in, GLOBAL float* out, int n) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    float window[9];
    for (int k = 0; k < 9; ++k) {
        const float value = in[(y + k / 3 - 1) * n + x + k % 3 - 1];
        int place = k;
        for (; place > 0 && window[place - 1] > value; --place) window[place] = window[place - 1];
        window[place] = value;
    }
    out[y * n + x] = window[4];
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 1024);
    Input<float> in(n * n, noise);
    Buffer<float> out(n * n);
    const auto launches = [&](int) { LAUNCH(median, dim3(n / 16, n / 16), dim3(16, 16), in, out, n); };
    const double seconds = rounds.time(launches, in);
    report(seconds, out.read());
}
#endif
