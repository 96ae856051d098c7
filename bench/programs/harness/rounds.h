// Times a kernel over rounds that never repeat one another, since a launch on unchanged input need not run.
#pragma once

#include "timing.h"

#include <cstring>

/// CUDA rounds a filter's weights to 8 bits, and OpenCL need not.
constexpr double filterError = 1e-2;

template <class Generate> auto generated(size_t count, Generate generate) {
    std::vector<decltype(generate(0))> values(count);
    for (size_t i = 0; i < count; ++i) values[i] = generate(i);
    return values;
}

/// Reads the command line: small|large [ROUNDS].
class Rounds {
public:
    static constexpr int most = 100;

    Rounds(int count, char** words) : isLarge_(count > 1 && strcmp(words[1], "large") == 0) {
        count_ = count > 2 ? atoi(words[2]) : size(21, 5);
        if ((isLarge_ || (count > 1 && strcmp(words[1], "small") == 0)) && count_ >= 1 && count_ <= most) return;
        fprintf(stderr, "usage: %s small|large [ROUNDS]\n", words[0]);
        exit(2);
    }

    int size(int small, int large) const { return isLarge_ ? large : small; }

    /// The median seconds of `launches`, which takes the round's number. `changing` get new values before each round.
    template <class Launches, class... Inputs> double time(Launches launches, Inputs&... changing) const {
        return medianSeconds(count_, [&](int round) {
            (changing.shiftBy(round), ...);
            finish();
            return secondsOf([&] {
                launches(round);
                finish();
            });
        });
    }

private:
    bool isLarge_;
    int count_;
};

/// A window on a longer sequence, so that one copy changes every element.
template <class T> class Input : public Buffer<T> {
public:
    template <class Generate>
    Input(size_t count, Generate generate) : Buffer<T>(count), sequence_(generated(count + Rounds::most, generate)) {
        shiftBy(0);
    }

    void shiftBy(int places) { this->write(sequence_.data() + places); }

private:
    std::vector<T> sequence_;
};
