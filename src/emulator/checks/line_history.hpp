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

/// Row `n` numbers the bytes of lanes that have `n` each. A line that starts before the first lane begins in its
/// margin.
using LaneNumbers = std::array<std::array<std::uint8_t, (warpLanes + 2) * lineBytes>, lineBytes + 1>;
extern const LaneNumbers laneNumbers;

/// What some lanes of one warp touch together in one line.
struct LineAccess {
    Address line = 0;
    std::uint64_t bits = 0;
    std::uint64_t ofSeveralLanes = 0;
    const std::uint8_t* numbers = nullptr; ///< the lane for each byte that is touched

    /// For bytes that lie in one line.
    static LineAccess ofLane(unsigned lane, const Range& part) {
        return {lineOf(part.first), bitsInLine(part.first, part.bytes), 0,
                &laneNumbers[lineBytes][lineBytes + lane * lineBytes]};
    }
    /// Whether its numbers outlive it.
    [[nodiscard]] bool hasLastingNumbers() const {
        return addressOf(numbers) - addressOf(&laneNumbers) < sizeof laneNumbers;
    }
    [[nodiscard]] Address first() const { return line + static_cast<unsigned>(std::countr_zero(bits)); }
    [[nodiscard]] Address end() const { return line + static_cast<unsigned>(std::bit_width(bits)); }
};

struct RunningWarp {
    const SyncClock* clock = nullptr;
    unsigned number = 0;
};

/// What the running block has done to a line since its last barrier.
class LineHistory {
public:
    /// For the first access.
    [[gnu::always_inline]] void begin(const Marks& marks, const LineAccess& access, const RunningWarp& warp) {
        time_ = warp.clock->now;
        warp_ = warp.number;
        // Not one from the other, whose wide load would wait for the narrow stores.
        sinceBarrier_ = {marks.plain, marks.changed};
        sinceMeeting_ = {marks.plain, marks.changed};
        ofOtherWarps_ = {};
        takeLine(access);
    }

    /// Returns whether it may race.
    [[gnu::always_inline]] bool add(const Marks& marks, const LineAccess& access, const RunningWarp& warp) {
        if (time_ < warp.clock->lastBarrier) {
            begin(marks, access, warp);
            return false;
        }
        if (warp_ != warp.number) ofOtherWarps_ = sinceBarrier_;
        if (warp_ != warp.number || time_ < warp.clock->lastMeeting[warp.number]) {
            sinceMeeting_ = {};
            takeLine(access);
        } else if (access.numbers != numbers_) {
            takeBytes(access.bits, access.numbers);
        }
        time_ = warp.clock->now;
        warp_ = warp.number;
        ofSeveralLanes_ |= access.ofSeveralLanes;
        const std::uint64_t clashes =
            (marks.clashesWith(sinceMeeting_) & ofSeveralLanes_) | marks.clashesWith(ofOtherWarps_);
        sinceMeeting_.add(marks);
        sinceBarrier_.add(marks);
        return clashes != 0;
    }

private:
    [[gnu::always_inline]] void takeLine(const LineAccess& access) {
        ofSeveralLanes_ = access.ofSeveralLanes;
        numbers_ = access.hasLastingNumbers() ? access.numbers : nullptr;
        if (numbers_ == nullptr) std::memcpy(ownNumbers_.data(), access.numbers, lineBytes);
    }
    void takeBytes(std::uint64_t bits, const std::uint8_t* numbers);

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

} // namespace texelscope::emulator
