#include "emulator/lockstep/warps.hpp"

#include "emulator/device/worker.hpp"
#include "emulator/os/vectors.hpp"

namespace texelscope::emulator {

namespace {

using texelscope_rt::Bits;
using texelscope_rt::LaneWords;
using texelscope_rt::WarpOperation;
using LaneBits = std::array<Bits, warpLanes>;

/// Every lane's answer, as if it were in `group`.
template <WarpOperation Operation>
[[gnu::always_inline]] inline void answerAll(const LaneWords* arguments, const Bits* __restrict values,
                                             std::uint32_t group, Bits* __restrict answers) {
    std::array<unsigned, warpLanes> sources;
    for (unsigned lane = 0; lane < warpLanes; ++lane)
        sources[lane] = sourceLane(Operation, arguments[1][lane], arguments[2][lane], lane);
    for (unsigned lane = 0; lane < warpLanes; ++lane)
        answers[lane] = shuffledValue(values[sources[lane]], sources[lane], group);
}

TEXELSCOPE_FOR_EACH_VECTOR_WIDTH void answerGroup(WarpOperation operation, const LaneWords* arguments,
                                                  const Bits* values, std::uint32_t group, Bits* answers) {
    using enum WarpOperation;
    const auto valueOf = [&](unsigned lane) { return values[lane]; };
    switch (operation) {
    case Sync: std::fill_n(answers, warpLanes, 0); break;
    case Ballot: std::fill_n(answers, warpLanes, lanesHolding(1, group, valueOf)); break;
    case Match:
        forEachLane(group, [&](unsigned lane) { answers[lane] = lanesHolding(values[lane], group, valueOf); });
        break;
    case Shuffle: answerAll<Shuffle>(arguments, values, group, answers); break;
    case ShuffleUp: answerAll<ShuffleUp>(arguments, values, group, answers); break;
    case ShuffleDown: answerAll<ShuffleDown>(arguments, values, group, answers); break;
    case ShuffleXor: answerAll<ShuffleXor>(arguments, values, group, answers); break;
    }
}

bool namesAll(const LaneWords& masks, std::uint32_t lanes) {
    std::uint32_t common = lanes;
    for (const std::uint32_t mask : masks) common &= mask;
    return common == lanes;
}

} // namespace

Warps::Warps(Worker& worker)
    : memory(worker, *this), atomics(worker, *this), fetches(worker, *this), worker_(worker),
      fibers_(mostWarps, [](void* self) { static_cast<Warps*>(self)->runWarps(); }, this) {}

void Warps::beginRun() {
    memory.beginRun();
    atomics.beginRun();
    learnt = {};
    const Extent size = worker_.launch->queued.shape().block;
    if (std::exchange(size_, size) == size) return;
    threadCount_ = static_cast<unsigned>(texelCount(size));
    warpCount_ = (threadCount_ + warpLanes - 1) / warpLanes;
    indexes_.assign(warpCount_, {});
    for (unsigned thread = 0; thread < threadCount_; ++thread) {
        const Index3 index = worker_.indexOf(thread);
        for (std::size_t axis = 0; axis < index.size(); ++axis)
            indexes_[thread / warpLanes].along[axis][thread % warpLanes] = index[axis];
    }
}

void Warps::runBlock() {
    clock_.blockStart = clock_.lastBarrier = ++clock_.now;
    memory.beginBlock();
    started_ = waiting_ = votes_ = 0;
    lastBarrierCaller_ = 0;
    lanesInStep_ = ~0U;
    hasAnyReachedEnd_ = hasGivenUp_ = false;
    while (started_ < warpCount_ && !hasGivenUp_) {
        // The fiber runs warps until one waits, which is then the current one.
        const Fibers::Suspended fiber = fibers_.start();
        suspended_[current_] = fiber;
    }
    while (waiting_ != 0 && !hasGivenUp_) {
        // A thread that comes to the kernel's end has skipped this barrier.
        if (hasAnyReachedEnd_) {
            hasGivenUp_ = true;
            break;
        }
        clock_.lastBarrier = ++clock_.now;
        lastBarrierCaller_ = barrierCaller_;
        lastVotes_ = std::exchange(votes_, 0);
        for (std::uint32_t left = std::exchange(waiting_, 0); left != 0 && !hasGivenUp_; left &= left - 1) {
            current_ = static_cast<unsigned>(std::countr_zero(left));
            suspended_[current_] = fibers_.resume(suspended_[current_]);
        }
    }
    if (hasGivenUp_) dropBlock();
    if (!learnt.blocks.empty() && Clock::now() > endOfSearch_) worker_.launch->mustRepeat = true;
}

/// The run goes on for a while, to learn which other blocks give up.
void Warps::dropBlock() {
    constexpr std::uint64_t mostDropped = 1 << 22;
    RunningLaunch& launch = *worker_.launch;
    const std::uint64_t block = worker_.blockNumber();
    fibers_.dropAll();
    atomics.beginRun();
    for (std::uint64_t first = launch.firstGivenUp;
         block < first && !launch.firstGivenUp.compare_exchange_weak(first, block);) {
    }
    // A limit or the user may stop a long launch, and this block's finding should be known by then.
    constexpr std::chrono::milliseconds leastSearch(500);
    if (learnt.blocks.empty()) endOfSearch_ = Clock::now() + (Clock::now() - launch.runStart) + leastSearch;
    learnt.blocks.push_back(block);
    const bool areMany =
        ++launch.givenUpCount + launch.blocksForThreads.size() > std::min(launch.blocks() / 2, mostDropped);
    // The ledger takes a launch's writes either one by one or all at once.
    if (areMany || worker_.logsWrites) learnt.isHopeless = true;
    if (learnt.isHopeless || learnt.phase || learnt.needsOneCore) launch.mustRepeat = true;
}

void Warps::runWarps() {
    const RunningLaunch& launch = *worker_.launch;
    while (started_ < warpCount_) {
        current_ = started_++;
        const unsigned lanes = std::min(warpLanes, threadCount_ - current_ * warpLanes);
        launch.kernel.warpEntry(launch.queued.arguments.data(), &indexes_[current_], ~0U >> (warpLanes - lanes));
        endStretch();
        if (!launch.kernel.hasBarrier) worker_.touches.forgetThreads();
    }
    fibers_.end();
}

void Warps::giveUp() {
    hasGivenUp_ = true;
    fibers_.end();
}

void Warps::giveUpLaunch() {
    learnt.isHopeless = true;
    giveUp();
}

void Warps::endStretch() {
    atomics.endStretch();
    lanesInStep_ = ~0U;
}

unsigned Warps::barrier(std::uint32_t lanes, std::uint32_t live, std::uint32_t votes, Address caller) {
    if (lanes != live || (waiting_ != 0 && caller != barrierCaller_)) giveUp();
    endStretch();
    barrierCaller_ = caller;
    votes_ += static_cast<unsigned>(std::popcount(votes));
    waiting_ |= 1U << current_;
    fibers_.yield();
    return lastVotes_;
}

void Warps::converge(std::uint32_t lanes, std::uint32_t live) {
    if (lanes == live) atomics.endStretch();
    else atomics.splitStretch(lanes);
}

void Warps::meet(std::uint32_t lanes) {
    clock_.lastMeeting[current_] = ++clock_.now;
    lanesInStep_ = lanes;
}

void Warps::stepTogether(std::uint32_t lanes) {
    // The two sides of a branch need not come in the source's order.
    if ((lanes & lanesInStep_) == 0) giveUp();
    converge(lanes, ~0U);
    if (atomics.hasDeferred()) giveUp();
    meet(lanes);
}

void Warps::exchange(WarpOperation operation, std::uint32_t lanes, std::uint32_t live, const LaneWords* arguments,
                     Bits* values) {
    LaneBits answers;
    const LaneWords& masks = arguments[0];
    if (lanes == live && namesAll(masks, live)) {
        converge(lanes, live);
        meet(~0U);
        answerGroup(operation, arguments, values, lanes, answers.data());
        std::ranges::copy(answers, values);
        return;
    }
    // Programs let the lanes outside a mask make the call too, and drop their results.
    std::uint32_t left = 0;
    forEachLane(lanes, [&](unsigned lane) { left |= masks[lane] & 1U << lane; });
    converge(left, live);
    while (left != 0) {
        const std::uint32_t wanted = masks[std::countr_zero(left)] & live;
        std::uint32_t group = 0;
        forEachLane(left, [&](unsigned lane) { group |= (masks[lane] & live) == wanted ? 1U << lane : 0; });
        if (group != wanted) giveUp();
        if (group == live) meet(~0U);
        answerGroup(operation, arguments, values, group, answers.data());
        forEachLane(group, [&](unsigned lane) { values[lane] = answers[lane]; });
        left &= ~group;
    }
}

} // namespace texelscope::emulator
