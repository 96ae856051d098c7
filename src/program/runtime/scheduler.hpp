#pragma once

#include "program/runtime/addresses.hpp"
#include "scenario/fetches/launch.hpp"

#include <boost/context/detail/fcontext.hpp>
#include <texelscope/abi.h>

namespace texelscope::runtime {

class Worker;

constexpr unsigned warpLanes = 32;
constexpr unsigned mostThreads = launch_limits::threadsInBlock;

/// When threads last waited for each other. It ticks at each such moment, and never runs back.
struct SyncClock {
    std::uint64_t now = 0;
    std::uint64_t blockStart = 0;
    std::uint64_t lastBarrier = 0;
    std::array<std::uint64_t, mostThreads> lastWarpSync{};
};

/// What a lane brings to a warp function.
struct WarpRequest {
    texelscope_rt::WarpOperation operation{};
    std::uint32_t mask = 0;
    texelscope_rt::Bits value = 0;
    int lane = 0;
    int width = 0;
};

/// Runs the threads of one block in turn, in the same order in every run. They share one stack until one has to wait.
class Scheduler {
public:
    explicit Scheduler(Worker& worker);

    void runBlock(const texelscope_rt::Kernel& kernel, const uint3& size);

    /// The running thread, counted through the block.
    [[nodiscard]] unsigned current() const { return current_; }
    [[nodiscard]] const Range& stacks() const { return stacks_; }
    [[nodiscard]] const SyncClock& clock() const { return clock_; }

    // The running thread calls these.

    /// Returns how many voted.
    unsigned barrier(bool vote, Address caller);
    texelscope_rt::Bits exchange(const WarpRequest& request, Address caller);
    /// Waits for the lanes of its warp that come to the same place, as lanes that run in step would. Returns those.
    std::uint32_t converge(Address caller, bool ordersMemory);
    void reachEnd() { warps_[current_ / warpLanes].reachedEnd |= 1U << current_ % warpLanes; }
    [[noreturn]] void abandon();

private:
    using Context = boost::context::detail::fcontext_t;

    struct Waiting {
        Context context = nullptr;
        unsigned stack = 0;
        uint3 index{};
        Address caller = 0;
        WarpRequest request;
        texelscope_rt::Bits answer = 0;
        bool ordersMemory = false;
    };

    /// A bit for each lane. A lane that has started and is in none of the first four has ended.
    struct Warp {
        std::uint32_t ready = 0;
        std::uint32_t atBarrier = 0;
        std::uint32_t exchanging = 0;
        std::uint32_t converging = 0;
        std::uint32_t reachedEnd = 0; ///< of the kernel, with no early return

        [[nodiscard]] std::uint32_t live() const { return ready | atBarrier | exchanging | converging; }
    };

    static void fiberMain(boost::context::detail::transfer_t from);
    [[noreturn]] void runThreads();
    void startFiber();
    void runWarp(unsigned warp);
    texelscope_rt::Bits wait(std::uint32_t Warp::* state, Address caller);

    bool releaseExchanges(unsigned warp);
    void completeExchange(unsigned warp, std::uint32_t lanes);
    void releaseConverged(unsigned warp, bool everyPlace);
    void orderLanes(unsigned warp, std::uint32_t lanes);
    bool breakDeadlock();
    void checkBarrier();
    void releaseBarrier();

    [[nodiscard]] unsigned warpCount() const { return (count_ + warpLanes - 1) / warpLanes; }

    Worker& worker_;
    const texelscope_rt::Kernel* kernel_ = nullptr;
    uint3 size_{};
    uint3 nextIndex_{};
    unsigned count_ = 0;
    unsigned started_ = 0;
    unsigned waitingCount_ = 0;
    unsigned current_ = 0;
    unsigned currentStack_ = 0;
    unsigned votes_ = 0;
    Context home_ = nullptr;
    Range stacks_;
    unsigned stacksMade_ = 0;
    std::vector<unsigned> freeStacks_;
    SyncClock clock_;
    std::array<Warp, mostThreads / warpLanes> warps_{};
    std::array<Waiting, mostThreads> threads_{};
};

/// Calls `visit` with each lane of a mask, lowest first.
template <class Visit> void forEachLane(std::uint32_t lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

/// What a lane gets from a warp function. `requests` has one for each lane of the warp, and `lanes` take part.
texelscope_rt::Bits warpAnswer(std::span<const WarpRequest, warpLanes> requests, std::uint32_t lanes, unsigned lane);

} // namespace texelscope::runtime
