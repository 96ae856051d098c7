#include "program/runtime/worker.hpp"

#include "program/runtime/device_output.hpp"
#include "program/runtime/ending.hpp"

#include <csignal>
#include <thread>

__thread uint3 texelscope_threadIdx, texelscope_blockIdx, texelscope_blockDim,
    texelscope_gridDim; // NOLINT(readability-identifier-naming)

namespace texelscope::runtime {

namespace {

struct Workers {
    std::mutex lock;
    std::vector<const Worker*> all;
};

} // namespace

Worker::Worker() : threadLocals(runtime::threadLocals()) {
    prepareThreadForSignals();
    const std::scoped_lock lock(immortal<Workers>().lock);
    immortal<Workers>().all.push_back(this);
}

Worker& ownWorker() {
    thread_local auto* const own = new Worker;
    return *own;
}

std::vector<const Worker*> allWorkers() {
    const std::scoped_lock lock(immortal<Workers>().lock);
    return immortal<Workers>().all;
}

Worker& workerFor(std::string_view what) {
    if (runningWorker != nullptr) [[likely]]
        return *runningWorker;
    endWith({.id = FindingId::CompileError,
             .place = here(),
             .message = fmt::format("the host's code comes to {}, which nvcc allows only in device code", what)});
}

void Worker::join(Grid& launched) {
    grid = &launched;
    grid->crew.push_back(this);
    watched = grid->watched;
    followsWrites = watched || keepsLedger();
    hits.clear();
    firstFault.reset();
    fetches.reset();
    lastVariable = {};
    races.fenced = false;
    shared.beginLaunch(grid->sharedBytes);
}

void Worker::runBlocks(std::uint64_t atOnce, std::uint64_t end) {
    texelscope_gridDim = grid->size;
    texelscope_blockDim = grid->blockSize;
    active = true;
    runningWorker = this;
    while (true) {
        // Published before the blocks are taken, so that a later block never misses them.
        std::uint64_t first = grid->nextBlock;
        firstTaken_ = first;
        if (first >= end) break;
        const std::uint64_t last = std::min(first + atOnce, end);
        if (!grid->nextBlock.compare_exchange_strong(first, last)) continue;
        std::atomic_ref(progress().blocksStarted).store(first, std::memory_order_relaxed);
        hasTurn_ = false;
        for (std::uint64_t number = first; number < last; ++number) runBlock(number);
        if (!printed.empty()) queueDeviceOutput(grid->number, first, std::exchange(printed, {}));
    }
    firstTaken_ = idle;
    runningWorker = nullptr;
    active = false;
}

void Worker::runBlock(std::uint64_t number) {
    const dim3& size = grid->size;
    block_ = number;
    blockIndex_ = {static_cast<unsigned>(number % size.x), static_cast<unsigned>(number / size.x % size.y),
                   static_cast<unsigned>(number / size.x / size.y)};
    texelscope_blockIdx = {blockIndex_[0], blockIndex_[1], blockIndex_[2]};
    fetchesInBlock = atomicsInBlock = 0;
    clockTicks = 0;
    hadFault_.reset();
    if (watched) sharedLog.beginBlock();
    scheduler.runBlock(grid->kernel, grid->blockSize);
    if (watched) sharedLog.endBlock();
}

void Worker::awaitTurn() {
    if (hasTurn_) return;
    for (const Worker* other : grid->crew) {
        for (int tries = 0; other->firstTaken_ < firstTaken_; ++tries) {
            constexpr int eagerTries = 2000;
            if (tries < eagerTries) std::this_thread::yield();
            else std::this_thread::sleep_for(std::chrono::microseconds(50));
        }
    }
    hasTurn_ = true;
}

Index3 Worker::indexOf(unsigned threadNumber) const {
    const dim3& size = grid->blockSize;
    return {threadNumber % size.x, threadNumber / size.x % size.y, threadNumber / size.x / size.y};
}

Culprits Worker::culpritsFor(unsigned threadNumber) const {
    return {grid->kernel.name, blockIndex_, indexOf(threadNumber)};
}

void Worker::beginHit(Hit& hit, ProgramFinding finding, FindingId id, Address caller, unsigned threadNumber) {
    finding.id = id;
    if (finding.place.empty()) finding.place = {{caller}};
    finding.threads = culpritsFor(threadNumber);
    hit = {std::move(finding), block_, hits.size(), block_};
}

void Worker::count(Hit& hit, unsigned threadNumber) {
    if (hit.finding.isFault()) hadFault_[threadNumber] = true;
    if (std::exchange(hit.countedBlock, block_) != block_) hit.counted.reset();
    if (hit.counted[threadNumber]) return;
    hit.counted[threadNumber] = true;
    ++hit.finding.threads->count;
}

void Worker::fault(cudaError_t status) {
    if (!firstFault) firstFault = {block_, status};
    scheduler.abandon();
}

void Worker::crash(int signal, const Place& place) {
    if (signal == SIGABRT) return;
    const bool divides = signal == SIGFPE;
    reportFor(scheduler.current(), FindingId::ProgramCrashed, place.empty() ? 0 : place.addresses[0], [&] {
        return ProgramFinding{
            .place = place,
            .message =
                divides ? "a thread divides a whole number by zero. A GPU goes on with a meaningless result; here the "
                          "thread ends"
                        : "a thread crashes. Look for an index outside a local array, recursion that has no end, or a "
                          "function that returns no value",
            .stopsWork = true};
    });
    if (divides) scheduler.abandon();
    fault(cudaErrorIllegalAddress);
}

} // namespace texelscope::runtime
