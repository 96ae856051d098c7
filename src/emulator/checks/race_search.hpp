#pragma once

#include "emulator/device/byte_set.hpp"

#include <span>

// Races in device memory are found in steps, each dearer than the last, and most launches need only the first:
//
//  1. The blocks run on all cores, and each byte gets two bits for how it was touched (touches.hpp).
//  2. Memory that is touched again after a write, or written after a read, is *mixed*. There it matters which thread
//     that was, so the launch is taken back and run again with more kept for that memory.
//  3. Lines that two threads touch with no barrier between them are *contested*. The launch is taken back and run in
//     order on one core, and each access to those lines is judged exactly (races.hpp).
//
// So a launch's result is always that of its blocks in order, on any number of cores.

namespace texelscope::emulator {

/// What one run of a launch has shown.
struct RunTouches {
    ByteSet plain;             ///< read or written, other than atomically
    ByteSet changed;           ///< written, atomically or not
    ByteSet readWhole;         ///< see lockstep/whole_reads.hpp
    bool changesMixed = false; ///< so it may have read what it changed
    std::vector<Range> newlyMixed;
    std::vector<Address> contestedLines; ///< in order
};

/// How closely a kernel's next run is followed. It carries over to the next launch, which then seldom runs twice.
class RaceSearch {
public:
    [[nodiscard]] bool isMixed(const Range& range) const;
    [[nodiscard]] bool isInOrder() const { return isInOrder_; }
    [[nodiscard]] std::span<const Address> watchedLinesIn(const Range& range) const;
    /// Whether the last run watched only some of the contested lines.
    [[nodiscard]] bool isPartial() const { return isPartial_; }

    void beginLaunch();
    /// Returns whether the launch must be run again.
    bool refine(const RunTouches& touches, bool foundRace);
    void addMixed(std::span<const Range> ranges);

private:
    std::vector<Range> mixed_;
    bool isAllMixed_ = false;
    bool isInOrder_ = false;
    bool isPartial_ = false;
    std::vector<Address> watchedLines_;
    // Of the running launch.
    std::size_t runsThatMixed_ = 0;
    std::size_t runsThatMissed_ = 0;
    std::size_t judgedLines_ = 0;
};

} // namespace texelscope::emulator
