#pragma once

#include <cstddef>
#include <optional>
#include <unordered_set>

namespace texelscope {

class PausedThread;

/// Finds a loop that cannot end by itself: one that brings the registers and all memory back to what they were.
class LoopWatch {
public:
    /// The two equal states must lie this many seconds of computing apart, since the loop may wait for the world
    /// outside.
    explicit LoopWatch(double span) : span_(span) {}

    /// To be asked many times a second, with the time that the process has computed since the watch began.
    bool findsEndlessLoop(int process, double seconds);

private:
    struct State {
        std::size_t registers = 0;
        std::optional<std::size_t> memory;
        double seconds = 0;
    };

    bool isBackAtSuspect(const PausedThread& thread, double seconds);
    void startOver();

    double span_;
    double nextLook_ = span_ / 4;
    std::unordered_set<std::size_t> seenRegisters_;
    std::optional<State> suspect_;
};

} // namespace texelscope
