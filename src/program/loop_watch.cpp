#include "program/loop_watch.hpp"

#include "program/paused_thread.hpp"
#include "program/process_use.hpp"

namespace texelscope {

bool LoopWatch::findsEndlessLoop(int process, double seconds) {
    constexpr double betweenLooks = 0.005;
    if (seconds < nextLook_) return false;
    nextLook_ = seconds + betweenLooks;
    bool found = false;
    if (const std::optional<int> thread = loneThreadOf(process))
        PausedThread::visit(*thread, [&](const PausedThread& paused) { found = isBackAtSuspect(paused, seconds); });
    return found;
}

bool LoopWatch::isBackAtSuspect(const PausedThread& thread, double seconds) {
    constexpr double spansOfPatience = 5;
    constexpr std::size_t mostRemembered = 1 << 14;
    // A wait for the clock looks the same whenever no register holds the time.
    if (thread.holdsTimeOfDay() || seenRegisters_.size() == mostRemembered) {
        seenRegisters_.clear();
        if (suspect_) startOver();
        return false;
    }
    const std::size_t registers = thread.hashOfRegisters();
    if (!suspect_) {
        if (!seenRegisters_.insert(registers).second) suspect_ = {registers, thread.hashOfMemory(), seconds};
        return false;
    }
    const double apart = seconds - suspect_->seconds;
    const bool isBack = apart >= span_ && registers == suspect_->registers;
    if (isBack && suspect_->memory && thread.hashOfMemory() == suspect_->memory) return true;
    if (isBack || apart > spansOfPatience * span_) startOver();
    return false;
}

/// Each suspect costs a look at all memory, so they come ever more seldom.
void LoopWatch::startOver() {
    suspect_.reset();
    seenRegisters_.clear();
    span_ *= 2;
    nextLook_ += span_;
}

} // namespace texelscope
