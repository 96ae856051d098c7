#include "emulator/device/worker.hpp"

#include "emulator/device/built_ins.hpp"
#include "emulator/device/device.hpp"

// NOLINTBEGIN(readability-identifier-naming)
__thread uint3 texelscope_threadIdx, texelscope_blockIdx, texelscope_blockDim, texelscope_gridDim;
__thread void* texelscope_sharedMemory;
// NOLINTEND(readability-identifier-naming)

namespace texelscope::emulator {

Worker::Worker(Device& owner) : device(owner), thread(owner.modules) {}

void Worker::join(RunningLaunch& launched) {
    launch = &launched;
    launch->workers.push_back(this);
    launch->queue.enrol(ticket_);
    recordsDetail = launch->recordsDetail;
    logsWrites = device.ledger.isKept();
    firstFault_.reset();
    races.beginRun();
    fetcher.beginLaunch();
    shared.beginLaunch(launch->queued.sharedBytes);
    if (launch->isInLockstep) warps.beginRun();
}

void Worker::runBlocks(std::uint64_t atOnce) {
    texelscope_gridDim = launch->queued.grid;
    texelscope_blockDim = launch->queued.block;
    texelscope_sharedMemory = at(shared.dynamic().range.first);
    isRunning_ = true;
    runningWorker = this;
    const auto end = [this] {
        if (launch->mustRepeat || (launch->onlySeeksChart && sharedLog.hasChart())) return std::uint64_t{0};
        return launch->onlyBlock ? *launch->onlyBlock + 1 : launch->blocks();
    };
    while (const std::optional<BlockQueue::Batch> batch = launch->queue.take(ticket_, atOnce, end())) {
        std::atomic_ref(device.progress.blocksStarted).store(batch->first, std::memory_order_relaxed);
        for (std::uint64_t number = batch->first; number < batch->end && !launch->mustRepeat; ++number)
            runBlock(number);
        if (launch->isInLockstep && !launch->mustRepeat) warps.atomics.applyHeld();
        if (!printed.empty()) device.output.hold(*launch, batch->first, std::exchange(printed, {}));
    }
    runningWorker = nullptr;
    isRunning_ = false;
}

void Worker::runBlock(std::uint64_t number) {
    const dim3& size = launch->queued.grid;
    block_ = number;
    blockIndex_ = {static_cast<unsigned>(number % size.x), static_cast<unsigned>(number / size.x % size.y),
                   static_cast<unsigned>(number / size.x / size.y)};
    texelscope_blockIdx = {blockIndex_[0], blockIndex_[1], blockIndex_[2]};
    fetcher.beginBlock(launch->number, number);
    touches.beginBlock();
    isInLockstep = launch->isInLockstep && !std::ranges::binary_search(launch->blocksForThreads, number);
    if (device.listener != nullptr) device.listener->beginBlock(*this);
    if (isInLockstep) warps.runBlock();
    else runThreadByThread();
    if (device.listener != nullptr) device.listener->endBlock(*this);
}

void Worker::runThreadByThread() {
    if (launch->isInLockstep) warps.atomics.applyHeld();
    clockTicks = 0;
    tally.beginBlock(block_);
    dynamicArrays.beginBlock();
    if (recordsDetail) sharedLog.beginBlock();
    scheduler.runBlock(launch->kernel.entry, launch->queued.arguments.data(), launch->queued.block);
    races.endBlock();
    if (recordsDetail) sharedLog.endBlock();
    if (tally.hasSuspects()) std::atomic_ref(device.progress.hasFinding).store(true, std::memory_order_relaxed);
}

void Worker::tellOfFinding() {
    if (device.listener != nullptr) device.listener->onFinding(*this);
}

Index3 Worker::indexOf(unsigned threadNumber) const {
    const dim3& size = launch->queued.block;
    return {threadNumber % size.x, threadNumber / size.x % size.y, threadNumber / size.x / size.y};
}

Place Worker::here() const { return device.modules.here(); }

Place Worker::placeOf(Address caller) const { return device.modules.placeOf(caller); }

Observation Worker::observationOf(Fact fact, unsigned threadNumber, Place place) const {
    return {.fact = std::move(fact),
            .when = {std::move(place)},
            .threads = Culprits{launch->kernel.name, blockIndex_, indexOf(threadNumber), 0, launch->number},
            .launchedAt = launch->place};
}

void Worker::fault(Observation& cause, cudaError_t status) {
    cause.status = nameOfStatus(status);
    if (!firstFault_) firstFault_ = {block_, status};
    scheduler.abandon();
}

} // namespace texelscope::emulator
