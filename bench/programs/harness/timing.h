// How each timed program measures itself. It prints one line: "seconds S checksum C tolerance T".
#pragma once

#include "clock.h"

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int hostRounds = 5;

/// The same bits on every side, with no pattern.
inline uint32_t scramble(size_t index) {
    uint32_t bits = static_cast<uint32_t>(index) * 0x9E3779B1u + 1;
    bits = (bits ^ bits >> 16) * 0x85EBCA6Bu;
    return bits ^ bits >> 13;
}

/// From -1 to 1.
inline float noise(size_t index) { return static_cast<int32_t>(scramble(index)) * 0x1p-31f; }

/// The weights have both signs, so that a misplaced value shows however many there are. Errors of `relativeError` in
/// each value then move the sum by about that share of the values' norm, which is the tolerance.
template <class T> void report(double seconds, const std::vector<T>& values, double relativeError = 1e-5) {
    double checksum = 0;
    double squares = 0;
    for (size_t i = 0; i < values.size(); ++i) {
        const double value = values[i];
        checksum += value * noise(~i);
        squares += value * value;
    }
    printf("seconds %.6g checksum %.12g tolerance %.3g\n", seconds, checksum, relativeError * std::sqrt(squares));
}
