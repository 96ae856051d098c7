// A five-point stencil straight from global memory.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void relax(GLOBAL const float* in, GLOBAL float* out, int n) {
    const int x = GLOBAL_X;
    const int y = GLOBAL_Y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
    const int i = y * n + x;
    out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(256, 6144);
    Input<float> in(n * n, noise);
    Buffer<float> out(n * n);
    const auto launches = [&](int) { LAUNCH(relax, dim3(n / 16, n / 16), dim3(16, 16), in, out, n); };
    const double seconds = rounds.time(launches, in);
    report(seconds, out.read());
}
#endif
