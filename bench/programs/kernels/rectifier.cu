// Clears the negative values in place, so that about half the lanes of each warp write.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void rectify(int n, GLOBAL float* values) {
    const int i = GLOBAL_X;
    if (i < n && values[i] < 0) values[i] = 0;
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int n = rounds.size(1 << 16, 1 << 25);
    Input<float> values(n, noise);
    const double seconds = rounds.time([&](int) { LAUNCH(rectify, n / 256, 256, n, values); }, values);
    report(seconds, values.read());
}
#endif
