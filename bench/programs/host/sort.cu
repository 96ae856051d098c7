// The reference for a sort.
#include "../harness/timing.h"

#include <algorithm>

int main() {
    std::vector<unsigned> keys(1 << 20);
    const double seconds = medianSeconds(hostRounds, [&](int round) {
        for (size_t i = 0; i < keys.size(); ++i) keys[i] = scramble(i + round);
        return secondsOf([&] { std::sort(keys.begin(), keys.end()); });
    });
    report(seconds, keys, 1e-9);
}
