#include "emulator/device/scheduler.hpp"

#include "emulator/checks/barrier_checks.hpp"
#include "emulator/device/built_ins.hpp"
#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

/// A warp that spins on a flag must let the other warps, and its own other lanes, go on to set it.
constexpr unsigned roundsInOneTurn = 4096;

} // namespace

Scheduler::Scheduler(Worker& worker)
    : worker_(worker), fibers_(mostThreads, [](void* self) { static_cast<Scheduler*>(self)->runThreads(); }, this) {}

void Scheduler::runBlock(void (*runThread)(const void*), const void* arguments, const uint3& size) {
    runThread_ = runThread;
    arguments_ = arguments;
    size_ = size;
    count_ = size.x * size.y * size.z;
    started_ = 0;
    nextIndex_ = {};
    barrierCaller_ = 0;
    clock_.blockStart = clock_.lastBarrier = ++clock_.now;
    std::fill_n(warps_.begin(), warpCount(), Warp());
    std::fill_n(usedAtomics_.begin(), count_, 0);
    while (true) {
        for (unsigned warp = 0; warp < warpCount(); ++warp) runWarp(warp);
        if (waitingCount_ == 0) return;
        bool spins = false;
        for (Warp& warp : std::span(warps_).first(warpCount())) {
            warp.ready |= std::exchange(warp.givingWay, 0);
            spins = spins || warp.ready != 0;
        }
        if (!spins && !breakDeadlock()) releaseBarrier();
    }
}

void Scheduler::runWarp(unsigned warp) {
    while (started_ < std::min(count_, (warp + 1) * warpLanes)) {
        // The fiber runs threads until one waits, which is then the current one.
        const Fibers::Suspended fiber = fibers_.start();
        threads_[current_].fiber = fiber;
    }
    Warp& lanes = warps_[warp];
    for (unsigned round = 1; round <= roundsInOneTurn; ++round) {
        forEachLane(lanes.ready, [&](unsigned lane) {
            lanes.ready &= ~(1U << lane);
            --waitingCount_;
            current_ = warp * warpLanes + lane;
            texelscope_threadIdx = threads_[current_].index;
            const Fibers::Suspended fiber = fibers_.resume(threads_[current_].fiber);
            threads_[current_].fiber = fiber;
        });
        if (lanes.exchanging != 0 && releaseExchanges(warp) && round < roundsInOneTurn) continue;
        if (lanes.converging == 0) return;
        releaseConverged(warp, round == roundsInOneTurn);
    }
}

void Scheduler::runThreads() {
    while (true) {
        current_ = started_++;
        texelscope_threadIdx = nextIndex_;
        if (++nextIndex_.x == size_.x) {
            nextIndex_.x = 0;
            if (++nextIndex_.y == size_.y) nextIndex_ = {0, 0, nextIndex_.z + 1};
        }
        runThread_(arguments_);
        // A warp's waiting lanes go on before the next warp starts.
        if (started_ == count_ || (waitingCount_ != 0 && started_ % warpLanes == 0)) abandon();
        worker_.races.settle();
    }
}

void Scheduler::abandon() {
    worker_.races.settle();
    fibers_.end();
}

texelscope_rt::Bits Scheduler::wait(std::uint32_t Warp::* state, Address caller) {
    worker_.races.settle();
    Waiting& thread = threads_[current_];
    thread.index = texelscope_threadIdx;
    thread.caller = caller;
    warps_[current_ / warpLanes].*state |= 1U << current_ % warpLanes;
    ++waitingCount_;
    fibers_.yield();
    return thread.answer;
}

unsigned Scheduler::barrier(bool vote, Address caller) {
    votes_ += vote ? 1 : 0;
    const auto votes = static_cast<unsigned>(wait(&Warp::atBarrier, caller));
    barrierCaller_ = caller;
    return votes;
}

texelscope_rt::Bits Scheduler::exchange(const WarpRequest& request, Address caller) {
    // Programs let the lanes outside a mask make the call too, and drop their results.
    if ((request.mask >> current_ % warpLanes & 1) == 0) return request.value;
    threads_[current_].request = request;
    return wait(&Warp::exchanging, caller);
}

std::uint32_t Scheduler::converge(Address caller, bool ordersMemory) {
    threads_[current_].ordersMemory = ordersMemory;
    return static_cast<std::uint32_t>(wait(&Warp::converging, caller));
}

bool Scheduler::keepsPolling(const Access& access) {
    constexpr unsigned repeatsOfPoll = 2;
    Poll& last = polls_[current_];
    const bool repeats = !access.writes() && last.lastBarrier == clock_.lastBarrier && last.address == access.address &&
                         last.caller == access.caller;
    last = {clock_.lastBarrier, access.address, access.caller, repeats ? last.repeats + 1 : 0};
    return last.repeats >= repeatsOfPoll;
}

void Scheduler::orderLanes(unsigned warp, std::uint32_t lanes) {
    ++clock_.now;
    if ((warps_[warp].live() & ~lanes) == 0) clock_.lastMeeting[warp] = clock_.now;
    // What a lane did before it ended is behind every later meeting of its warp.
    forEachLane(lanes | ~warps_[warp].live(),
                [&](unsigned lane) { clock_.lastWarpSync[warp * warpLanes + lane] = clock_.now; });
}

bool Scheduler::releaseExchanges(unsigned warp) {
    const Warp& lanes = warps_[warp];
    const auto maskOf = [&](unsigned lane) { return threads_[warp * warpLanes + lane].request.mask & lanes.live(); };
    bool released = false;
    for (std::uint32_t left = lanes.exchanging; left != 0;) {
        const std::uint32_t wanted = maskOf(static_cast<unsigned>(std::countr_zero(left)));
        std::uint32_t present = 0;
        forEachLane(left, [&](unsigned lane) { present |= maskOf(lane) == wanted ? 1U << lane : 0; });
        left &= ~present;
        if (present != wanted) continue;
        completeExchange(warp, present);
        released = true;
    }
    return released;
}

void Scheduler::completeExchange(unsigned warp, std::uint32_t lanes) {
    std::array<WarpRequest, warpLanes> requests;
    forEachLane(lanes, [&](unsigned lane) { requests[lane] = threads_[warp * warpLanes + lane].request; });
    forEachLane(lanes,
                [&](unsigned lane) { threads_[warp * warpLanes + lane].answer = warpAnswer(requests, lanes, lane); });
    orderLanes(warp, lanes);
    warps_[warp].exchanging &= ~lanes;
    warps_[warp].ready |= lanes;
}

/// The lanes that are furthest back in the code go first, so that those that took a branch catch up with the rest.
void Scheduler::releaseConverged(unsigned warp, bool everyPlace) {
    const std::span threads = std::span(threads_).subspan(std::size_t{warp} * warpLanes, warpLanes);
    Warp& lanes = warps_[warp];
    do {
        Address earliest = std::numeric_limits<Address>::max();
        forEachLane(lanes.converging, [&](unsigned lane) { earliest = std::min(earliest, threads[lane].caller); });
        std::uint32_t together = 0;
        forEachLane(lanes.converging,
                    [&](unsigned lane) { together |= threads[lane].caller == earliest ? 1U << lane : 0; });
        forEachLane(together, [&](unsigned lane) { threads[lane].answer = together; });
        if (threads[static_cast<std::size_t>(std::countr_zero(together))].ordersMemory) orderLanes(warp, ~0U);
        lanes.converging &= ~together;
        lanes.ready |= together;
    } while (everyPlace && lanes.converging != 0);
}

bool Scheduler::breakDeadlock() {
    bool found = false;
    for (unsigned warp = 0; warp < warpCount(); ++warp) {
        const std::uint32_t stuck = warps_[warp].exchanging;
        checkStuckLanes(worker_, warp);
        if (stuck != 0) completeExchange(warp, stuck);
        found = found || stuck != 0;
    }
    return found;
}

void Scheduler::releaseBarrier() {
    checkBarrier(worker_);
    if (Listener* const listener = worker_.device.listener) listener->onBarrier(worker_);
    clock_.lastBarrier = ++clock_.now;
    for (unsigned thread = 0; thread < count_; ++thread) threads_[thread].answer = votes_;
    votes_ = 0;
    for (Warp& warp : std::span(warps_).first(warpCount())) warp.ready = std::exchange(warp.atBarrier, 0);
}

} // namespace texelscope::emulator
