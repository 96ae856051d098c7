#include "program/runtime/scheduler.hpp"

#include "program/runtime/worker.hpp"

#include <sys/mman.h>

namespace texelscope::runtime {

namespace {

namespace fibers = boost::context::detail;

/// A thread may have 512 KiB of local memory.
constexpr std::size_t stackBytes = 640 << 10;
constexpr std::size_t guardBytes = 4096;
/// Tops that lie alike in their pages would compete for the same lines of the cache.
constexpr std::size_t staggerBytes = 192;

/// A warp that spins on a flag must let the other warps, and its own other lanes, go on to set it.
constexpr unsigned roundsInOneTurn = 4096;

} // namespace

Scheduler::Scheduler(Worker& worker) : worker_(worker), stacks_(reserve({0, mostThreads * stackBytes})) {}

void Scheduler::runBlock(const texelscope_rt::Kernel& kernel, const uint3& size) {
    kernel_ = &kernel;
    size_ = size;
    count_ = size.x * size.y * size.z;
    started_ = 0;
    nextIndex_ = {};
    clock_.blockStart = clock_.lastBarrier = ++clock_.now;
    std::fill_n(warps_.begin(), warpCount(), Warp());
    while (true) {
        for (unsigned warp = 0; warp < warpCount(); ++warp) runWarp(warp);
        if (waitingCount_ == 0) return;
        const bool spins =
            std::ranges::any_of(std::span(warps_).first(warpCount()), [](const Warp& warp) { return warp.ready != 0; });
        if (!spins && !breakDeadlock()) releaseBarrier();
    }
}

void Scheduler::runWarp(unsigned warp) {
    while (started_ < std::min(count_, (warp + 1) * warpLanes)) startFiber();
    Warp& lanes = warps_[warp];
    for (unsigned round = 1; round <= roundsInOneTurn; ++round) {
        forEachLane(lanes.ready, [&](unsigned lane) {
            lanes.ready &= ~(1U << lane);
            --waitingCount_;
            current_ = warp * warpLanes + lane;
            const Waiting& thread = threads_[current_];
            currentStack_ = thread.stack;
            texelscope_threadIdx = thread.index;
            const Context suspended = fibers::jump_fcontext(thread.context, this).fctx;
            threads_[current_].context = suspended;
        });
        if (lanes.exchanging != 0 && releaseExchanges(warp) && round < roundsInOneTurn) continue;
        if (lanes.converging == 0) return;
        releaseConverged(warp, round == roundsInOneTurn);
    }
}

void Scheduler::startFiber() {
    if (freeStacks_.empty()) {
        ::mprotect(at(stacks_.first + stacksMade_ * stackBytes), guardBytes, PROT_NONE);
        freeStacks_.push_back(stacksMade_++);
    }
    currentStack_ = freeStacks_.back();
    freeStacks_.pop_back();
    const std::size_t usable = stackBytes - currentStack_ % 256 * staggerBytes;
    const Context fresh =
        fibers::make_fcontext(at(stacks_.first + currentStack_ * stackBytes + usable), usable, fiberMain);
    const Context suspended = fibers::jump_fcontext(fresh, this).fctx;
    threads_[current_].context = suspended;
}

void Scheduler::fiberMain(fibers::transfer_t from) {
    Scheduler& self = *static_cast<Scheduler*>(from.data);
    self.home_ = from.fctx;
    self.runThreads();
}

void Scheduler::runThreads() {
    while (true) {
        current_ = started_++;
        texelscope_threadIdx = nextIndex_;
        if (++nextIndex_.x == size_.x) {
            nextIndex_.x = 0;
            if (++nextIndex_.y == size_.y) nextIndex_ = {0, 0, nextIndex_.z + 1};
        }
        kernel_->runThread(kernel_->arguments);
        // A warp's waiting lanes go on before the next warp starts.
        if (started_ == count_ || (waitingCount_ != 0 && started_ % warpLanes == 0)) abandon();
        worker_.races.settle();
    }
}

void Scheduler::abandon() {
    worker_.races.settle();
    freeStacks_.push_back(currentStack_);
    fibers::jump_fcontext(home_, nullptr);
    __builtin_unreachable();
}

texelscope_rt::Bits Scheduler::wait(std::uint32_t Warp::* state, Address caller) {
    worker_.races.settle();
    Waiting& thread = threads_[current_];
    thread.stack = currentStack_;
    thread.index = texelscope_threadIdx;
    thread.caller = caller;
    warps_[current_ / warpLanes].*state |= 1U << current_ % warpLanes;
    ++waitingCount_;
    home_ = fibers::jump_fcontext(home_, nullptr).fctx;
    return thread.answer;
}

unsigned Scheduler::barrier(bool vote, Address caller) {
    votes_ += vote ? 1 : 0;
    return static_cast<unsigned>(wait(&Warp::atBarrier, caller));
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

void Scheduler::orderLanes(unsigned warp, std::uint32_t lanes) {
    ++clock_.now;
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
        forEachLane(stuck, [&](unsigned lane) {
            const Waiting& thread = threads_[warp * warpLanes + lane];
            worker_.reportFor(warp * warpLanes + lane, FindingId::BarrierDivergent, thread.caller, [&] {
                return ProgramFinding{
                    .message = fmt::format(
                        "this warp function waits for the lanes of mask {:#x}, but only {:#x} come. On a GPU the "
                        "warp then hangs or gets undefined values; here it goes on. Name only the lanes that make "
                        "the call, or move it out of the branch",
                        thread.request.mask, stuck)};
            });
        });
        if (stuck != 0) completeExchange(warp, stuck);
        found = found || stuck != 0;
    }
    return found;
}

void Scheduler::checkBarrier() {
    Address first = 0;
    for (unsigned warp = 0; warp < warpCount(); ++warp) {
        forEachLane(warps_[warp].atBarrier, [&](unsigned lane) {
            const Address caller = threads_[warp * warpLanes + lane].caller;
            if (first == 0) first = caller;
            if (caller == first) return;
            worker_.reportFor(warp * warpLanes + lane, FindingId::BarrierDivergent, caller, [&] {
                return ProgramFinding{
                    .severity = Severity::Warning,
                    .message =
                        "the threads of one block wait at different barriers. CUDA leaves that undefined, and it can "
                        "hang. Every thread must come to the same __syncthreads, so move it out of the branch",
                    .related = {{{{first}}, "others wait here"}}};
            });
        });
    }
    // A thread that returns early is not waited for, and many sound kernels rely on that.
    for (unsigned warp = 0; warp < warpCount(); ++warp) {
        forEachLane(warps_[warp].reachedEnd, [&](unsigned lane) {
            worker_.reportFor(warp * warpLanes + lane, FindingId::BarrierDivergent, first, [&] {
                return ProgramFinding{
                    .severity = Severity::Warning,
                    .message = fmt::format(
                        "only {} of the block's {} threads come to this barrier, and others run past it to the "
                        "kernel's "
                        "end. CUDA leaves that undefined, and it can hang. Move the barrier out of the branch or "
                        "the uneven loop",
                        waitingCount_, count_)};
            });
        });
    }
}

void Scheduler::releaseBarrier() {
    checkBarrier();
    clock_.lastBarrier = ++clock_.now;
    for (unsigned thread = 0; thread < count_; ++thread) threads_[thread].answer = votes_;
    votes_ = 0;
    for (Warp& warp : std::span(warps_).first(warpCount())) warp.ready = std::exchange(warp.atBarrier, 0);
}

} // namespace texelscope::runtime
