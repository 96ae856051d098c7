#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

template <class Work> double secondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Round 0 warms up and does not count. `timeRound` takes the round's number and gives its seconds.
template <class TimeRound> double medianSeconds(int rounds, TimeRound timeRound) {
    timeRound(0);
    std::vector<double> seconds;
    for (int round = 1; round <= rounds; ++round) seconds.push_back(timeRound(round));
    std::sort(seconds.begin(), seconds.end()); // NOLINT(modernize-use-ranges): the programs are C++17
    return seconds[seconds.size() / 2];
}
