// Sorts in global memory, with one launch for each step of a bitonic network.
#include "../harness/portable.h"

#ifdef DEVICE_CODE
__global__ void exchange(GLOBAL unsigned* keys, int run, int distance) {
    const int i = GLOBAL_X;
    const int partner = i ^ distance;
    if (partner < i) return;
    const unsigned first = keys[i];
    const unsigned second = keys[partner];
    if ((first > second) == ((i & run) == 0)) {
        keys[i] = second;
        keys[partner] = first;
    }
}
#endif

#ifdef HOST_CODE
int main(int count, char** words) {
    const Rounds rounds(count, words);
    const int levels = rounds.size(16, 18);
    const int n = 1 << levels;
    Input<unsigned> keys(n, scramble);
    const auto launches = [&](int) {
        for (int run = 2; run <= n; run *= 2) {
            for (int distance = run / 2; distance > 0; distance /= 2)
                LAUNCH(exchange, n / 256, 256, keys, run, distance);
        }
    };
    const double seconds = rounds.time(launches, keys);
    report(seconds / (levels * (levels + 1) / 2), keys.read(), 1e-9);
}
#endif
