#include "emulator/checks/race_search.hpp"

#include <algorithm>

namespace texelscope::emulator {

bool RaceSearch::isMixed(const Range& range) const {
    return isAllMixed_ || std::ranges::any_of(mixed_, [&](const Range& mixed) { return mixed.overlaps(range); });
}

std::span<const Address> RaceSearch::watchedLinesIn(const Range& range) const {
    return {std::ranges::lower_bound(watchedLines_, range.first), std::ranges::lower_bound(watchedLines_, range.end())};
}

void RaceSearch::beginLaunch() { runsThatMixed_ = runsThatMissed_ = judgedLines_ = 0; }

void RaceSearch::addMixed(std::span<const Range> ranges) {
    // A kernel that keeps coming to other buffers would otherwise run again for each.
    constexpr std::size_t mostRuns = 4;
    constexpr std::size_t mostRanges = 32;
    for (const Range& range : ranges) {
        const auto holdsIt = [&](const Range& known) { return known.holds(range.first, range.bytes); };
        if (mixed_.size() <= mostRanges && std::ranges::none_of(mixed_, holdsIt)) mixed_.push_back(range);
    }
    isAllMixed_ = ++runsThatMixed_ >= mostRuns || mixed_.size() > mostRanges;
}

bool RaceSearch::refine(const RunTouches& touches, bool foundRace) {
    // A watched line takes up to 3 KiB.
    constexpr std::size_t linesAtOnce = 1 << 16;
    // Runs in order differ only if a thread of the host changes their memory meanwhile.
    constexpr std::size_t mostMisses = 8;
    const std::span<const Address> contested = touches.contestedLines;
    const auto nextLines = [&] {
        const std::span rest = contested.subspan(std::min(judgedLines_, contested.size()));
        return rest.first(std::min(rest.size(), linesAtOnce));
    };
    const bool wasInOrder = std::exchange(isInOrder_, !contested.empty());
    isPartial_ = false;
    if (!touches.newlyMixed.empty()) {
        addMixed(touches.newlyMixed);
        isInOrder_ = isInOrder_ || wasInOrder;
    } else if (contested.empty()) {
        watchedLines_.clear();
        return false;
    } else if (const bool sawAll = wasInOrder && std::ranges::includes(watchedLines_, contested);
               !sawAll && wasInOrder && std::ranges::equal(watchedLines_, nextLines())) {
        judgedLines_ += watchedLines_.size();
        isPartial_ = true;
        if (foundRace || judgedLines_ >= contested.size()) return false;
    } else if (sawAll || ++runsThatMissed_ > mostMisses) {
        return false;
    }
    if (!contested.empty()) watchedLines_.assign(nextLines().begin(), nextLines().end());
    return true;
}

} // namespace texelscope::emulator
