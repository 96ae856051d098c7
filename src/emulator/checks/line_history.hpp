#pragma once

#include "emulator/device/byte_set.hpp"
#include "emulator/device/scheduler.hpp"

#include <cstring>

namespace texelscope::emulator {

/// Two bits for each byte of a line. A read sets the first, an atomic the second and a write both, so two accesses can
/// race just where one has the first bit and the other the second.
struct Marks {
    std::uint64_t plain = 0;
    std::uint64_t changed = 0;

    static constexpr Marks of(Use use, std::uint64_t bytes) {
        return {use != Use::Atomic ? bytes : 0, use == Use::Write || use == Use::Atomic ? bytes : 0};
    }
    [[nodiscard]] std::uint64_t any() const { return plain | changed; }
    [[nodiscard]] std::uint64_t clashesWith(const Marks& other) const {
        return (plain & other.changed) | (changed & other.plain);
    }
    void add(const Marks& other) {
        plain |= other.plain;
        changed |= other.changed;
    }
};

/// The lanes of one warp that make an access together.
struct Lanes {
    const SyncClock* clock = nullptr;
    unsigned warp = 0;
    unsigned first = 0;
    /// Each lane has so many bytes, after those of the lane before it. 0 where the first has them all.
    unsigned bytesEach = 0;
    bool shareBytes = false; ///< several lanes touch the same

    /// For an access that starts at `start`: the lane for each byte of one of its lines.
    [[nodiscard]] const std::uint8_t* numbersIn(Address line, Address start) const;
};

/// What the running block has done to a line since its last barrier.
class LineHistory {
public:
    /// `part` is what lies in this line of an access from `start` on. Returns whether it may race.
    [[gnu::always_inline]] bool add(const Marks& marks, const Range& part, Address start, const Lanes& lanes) {
        if (time_ < lanes.clock->lastBarrier) {
            sinceBarrier_ = ofOtherWarps_ = sinceMeeting_ = {};
        } else if (warp_ != lanes.warp) {
            ofOtherWarps_ = sinceBarrier_;
            sinceMeeting_ = {};
        } else if (time_ < lanes.clock->lastMeeting[lanes.warp]) {
            sinceMeeting_ = {};
        }
        time_ = lanes.clock->now;
        warp_ = lanes.warp;
        const std::uint8_t* const numbers = lanes.numbersIn(lineOf(part.first), start);
        if (sinceMeeting_.any() == 0) {
            numbers_ = numbers;
            ofSeveralLanes_ = 0;
        } else if (numbers != numbers_) {
            takeBytes(part, numbers);
        }
        if (lanes.shareBytes) ofSeveralLanes_ |= marks.any();
        const std::uint64_t clashes =
            (marks.clashesWith(sinceMeeting_) & ofSeveralLanes_) | marks.clashesWith(ofOtherWarps_);
        sinceMeeting_.add(marks);
        sinceBarrier_.add(marks);
        return clashes != 0;
    }

    void clear() { time_ = 0; }

private:
    void takeBytes(const Range& part, const std::uint8_t* numbers);

    std::uint64_t time_ = 0;
    unsigned warp_ = 0; ///< that came last
    Marks sinceBarrier_;
    Marks ofOtherWarps_;
    // The rest is about the last warp, since its lanes last met.
    Marks sinceMeeting_;
    std::uint64_t ofSeveralLanes_ = 0;
    /// The lane that touched each byte. Most lines are always shared out in one way; where not, this is null.
    const std::uint8_t* numbers_ = nullptr;
    std::array<std::uint8_t, lineBytes> ownNumbers_{};
};

/// Row `n` numbers the bytes of lanes that have `n` each. A line that starts before the first lane begins in its
/// margin.
using LaneNumbers = std::array<std::array<std::uint8_t, (warpLanes + 2) * lineBytes>, lineBytes + 1>;
extern const LaneNumbers laneNumbers;

inline const std::uint8_t* Lanes::numbersIn(Address line, Address start) const {
    if (bytesEach == 0) return &laneNumbers[lineBytes][lineBytes + first * lineBytes];
    return &laneNumbers[bytesEach][lineBytes + std::size_t{first} * bytesEach + line - start];
}

} // namespace texelscope::emulator
