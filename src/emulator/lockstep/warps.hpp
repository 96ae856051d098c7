#pragma once

#include "emulator/lockstep/lane_atomics.hpp"
#include "emulator/lockstep/lane_fetches.hpp"
#include "emulator/lockstep/lane_memory.hpp"

#include <chrono>

// A launch is first run in lockstep: a warp at a time, its lanes together in the processor's vectors. That run makes
// every check but describes nothing. It gives up wherever a thread could get a finding, or a result that depends on
// the order of the lanes. The launch is then taken back, and run again with those blocks a thread at a time. So both
// ways give the same.

namespace texelscope::emulator {

/// Runs the warps of one block in turn, each up to the next barrier.
class Warps {
public:
    explicit Warps(Worker& worker);

    void beginRun();
    /// It ends early once the run has to be repeated.
    void runBlock();

    [[nodiscard]] unsigned current() const { return current_; }
    [[nodiscard]] const texelscope_rt::LaneIndexes& indexes() const { return indexes_[current_]; }
    [[nodiscard]] const SyncClock& clock() const { return clock_; }
    [[nodiscard]] RunningWarp running() const { return {&clock_, current_}; }
    /// 0 before the block's first.
    [[nodiscard]] Address lastBarrierCaller() const { return lastBarrierCaller_; }
    /// Those that may count on the warp's last meeting.
    [[nodiscard]] std::uint32_t lanesInStep() const { return lanesInStep_; }

    // The running warp calls these.

    /// The block will be run a thread at a time, unless this run has learnt how to do better.
    [[noreturn]] void giveUp();
    /// Where the other blocks are not worth trying, as in what may be an endless loop.
    [[noreturn]] void giveUpLaunch();
    unsigned barrier(std::uint32_t lanes, std::uint32_t live, std::uint32_t votes, Address caller);
    void reachEnd() { hasAnyReachedEnd_ = true; }
    void converge(std::uint32_t lanes, std::uint32_t live);
    /// Before a volatile access, for which all that the warp has done so far is in order.
    void stepTogether(std::uint32_t lanes);
    void exchange(texelscope_rt::WarpOperation operation, std::uint32_t lanes, std::uint32_t live,
                  const texelscope_rt::LaneWords* arguments, texelscope_rt::Bits* values);

    LaneMemory memory;
    LaneAtomics atomics;
    LaneFetches fetches;
    LockstepLesson learnt; ///< in this run

private:
    using Clock = std::chrono::steady_clock;

    static constexpr unsigned mostWarps = mostThreads / warpLanes;

    [[noreturn]] void runWarps();
    void dropBlock();
    void meet(std::uint32_t lanes);
    void endStretch();

    Worker& worker_;
    Fibers fibers_;
    SyncClock clock_;
    Clock::time_point endOfSearch_; ///< for more blocks that give up
    Extent size_{};
    unsigned threadCount_ = 0;
    unsigned warpCount_ = 0;
    std::vector<texelscope_rt::LaneIndexes> indexes_;

    // Of the running block.
    unsigned started_ = 0;
    unsigned current_ = 0;
    std::uint32_t waiting_ = 0; ///< a bit for each warp at the barrier
    std::uint32_t lanesInStep_ = ~0U;
    std::array<Fibers::Suspended, mostWarps> suspended_{};
    Address barrierCaller_ = 0;
    Address lastBarrierCaller_ = 0;
    unsigned votes_ = 0;
    unsigned lastVotes_ = 0;
    bool hasAnyReachedEnd_ = false;
    bool hasGivenUp_ = false;
};

} // namespace texelscope::emulator
