#pragma once

#include "emulator/device/access.hpp"
#include "emulator/device/warp_functions.hpp"
#include "emulator/os/fibers.hpp"
#include "scenario/fetches/launch.hpp"

namespace texelscope::emulator {

class Worker;

constexpr unsigned mostThreads = launch_limits::threadsInBlock;

/// When threads last waited for each other. It ticks at each such moment, and never runs back.
struct SyncClock {
    std::uint64_t now = 0;
    std::uint64_t blockStart = 0;
    std::uint64_t lastBarrier = 0;
    std::array<std::uint64_t, mostThreads> lastWarpSync{};
    std::array<std::uint64_t, mostThreads / warpLanes> lastMeeting{}; ///< of all of a warp's lanes
};

/// Runs the threads of one block in turn, in the same order in every run. They share one stack until one has to wait.
class Scheduler {
public:
    /// A bit for each lane. A lane that has started and is in none of the first five has ended.
    struct Warp {
        std::uint32_t ready = 0;
        std::uint32_t atBarrier = 0;
        std::uint32_t exchanging = 0;
        std::uint32_t converging = 0;
        std::uint32_t givingWay = 0;
        std::uint32_t reachedEnd = 0; ///< of the kernel, with no early return

        [[nodiscard]] std::uint32_t live() const { return ready | atBarrier | exchanging | converging | givingWay; }
    };

    explicit Scheduler(Worker& worker);

    void runBlock(void (*runThread)(const void*), const void* arguments, const uint3& size);

    /// The running thread, counted through the block.
    [[nodiscard]] unsigned current() const { return current_; }
    [[nodiscard]] const Range& stacks() const { return fibers_.stacks(); }
    [[nodiscard]] const SyncClock& clock() const { return clock_; }

    /// Sets what follows apart from all that came before. Returns the new time.
    std::uint64_t tick() { return ++clock_.now; }
    /// Of the block's last barrier; 0 before its first.
    [[nodiscard]] Address barrierCaller() const { return barrierCaller_; }
    [[nodiscard]] unsigned threadCount() const { return count_; }
    [[nodiscard]] unsigned warpCount() const { return (count_ + warpLanes - 1) / warpLanes; }
    [[nodiscard]] const Warp& lanesOf(unsigned warp) const { return warps_[warp]; }
    [[nodiscard]] unsigned waitingCount() const { return waitingCount_; }
    // Of a thread that waits.
    [[nodiscard]] Address callerOf(unsigned thread) const { return threads_[thread].caller; }
    [[nodiscard]] const WarpRequest& requestOf(unsigned thread) const { return threads_[thread].request; }

    // The running thread calls these.

    /// Returns how many voted.
    unsigned barrier(bool vote, Address caller);
    texelscope_rt::Bits exchange(const WarpRequest& request, Address caller);
    /// Waits for the lanes of its warp that come to the same place, as lanes that run in step would. Returns those.
    std::uint32_t converge(Address caller, bool ordersMemory);
    /// Lets all other threads of the block go as far as they can.
    void giveWay() { wait(&Warp::givingWay, 0); }
    /// Is told of each access that may be a wait for another thread. Returns whether it only repeats the last few.
    bool keepsPolling(const Access& access);
    /// One that uses very many may be polling for what a later thread of its block will do, and gives way.
    void countUsedAtomic() {
        constexpr unsigned usedInOneTurn = 1024;
        if (++usedAtomics_[current_] % usedInOneTurn == 0) giveWay();
    }
    void reachEnd() { warps_[current_ / warpLanes].reachedEnd |= 1U << current_ % warpLanes; }
    [[noreturn]] void abandon();

private:
    struct Poll {
        std::uint64_t lastBarrier = 0;
        Address address = 0;
        Address caller = 0;
        unsigned repeats = 0;
    };
    struct Waiting {
        Fibers::Suspended fiber;
        uint3 index{};
        Address caller = 0;
        WarpRequest request;
        texelscope_rt::Bits answer = 0;
        bool ordersMemory = false;
    };

    [[noreturn]] void runThreads();
    void runWarp(unsigned warp);
    texelscope_rt::Bits wait(std::uint32_t Warp::* state, Address caller);

    bool releaseExchanges(unsigned warp);
    void completeExchange(unsigned warp, std::uint32_t lanes);
    void releaseConverged(unsigned warp, bool everyPlace);
    void orderLanes(unsigned warp, std::uint32_t lanes);
    bool breakDeadlock();
    void releaseBarrier();

    Worker& worker_;
    void (*runThread_)(const void*) = nullptr;
    const void* arguments_ = nullptr;
    uint3 size_{};
    uint3 nextIndex_{};
    unsigned count_ = 0;
    unsigned started_ = 0;
    unsigned waitingCount_ = 0;
    unsigned current_ = 0;
    unsigned votes_ = 0;
    Address barrierCaller_ = 0;
    Fibers fibers_;
    SyncClock clock_;
    std::array<Warp, mostThreads / warpLanes> warps_{};
    std::array<Waiting, mostThreads> threads_{};
    std::array<Poll, mostThreads> polls_{};
    std::array<std::uint16_t, mostThreads> usedAtomics_{};
};

} // namespace texelscope::emulator
