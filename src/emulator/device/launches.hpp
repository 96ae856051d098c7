#pragma once

#include "emulator/device/block_queue.hpp"
#include "emulator/device/kernel_registry.hpp"
#include "emulator/device/stream_order.hpp"
#include "trace/detail.hpp"

#include <chrono>
#include <span>
#include <texelscope/types.h>

namespace texelscope::emulator {

class Device;
class Worker;

/// A launch, as it is given to a stream.
struct QueuedLaunch {
    KernelEntry kernel = nullptr;
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
    std::span<const std::byte> arguments;

    [[nodiscard]] Launch shape() const { return {{block.x, block.y, block.z}, {grid.x, grid.y, grid.z}}; }
};

/// One launch, as its workers share it.
struct RunningLaunch {
    const QueuedLaunch& queued;
    const RegisteredKernel& kernel;
    std::uint32_t number = 0;
    Place place;
    RaceSearch& search;
    std::atomic<bool> mustRepeat = false;
    std::atomic<bool> needsOneCore = false;
    bool recordsDetail = false;
    bool isInOrderWithAll = false; ///< no other work on the device can run beside it
    bool isInLockstep = false;
    bool onlySeeksChart = false;                 ///< so the run ends after the first block that uses shared memory
    std::vector<std::uint64_t> blocksForThreads; ///< which gave up lockstep in an earlier run, in order
    std::optional<std::uint64_t> onlyBlock;      ///< so no other is run
    /// Where set, it is called when that block comes to depend on earlier ones.
    std::function<void()> onAwaitingTurn;
    std::chrono::steady_clock::time_point runStart;
    // Of the blocks that have given up in this run.
    std::atomic<std::uint64_t> givenUpCount = 0;
    std::atomic<std::uint64_t> firstGivenUp = ~std::uint64_t{0};
    BlockQueue queue;
    std::vector<Worker*> workers;

    [[nodiscard]] std::uint64_t blocks() const { return texelCount(queued.shape().grid); }
    [[nodiscard]] std::uint64_t threadsInBlock() const { return texelCount(queued.shape().block); }
    [[nodiscard]] TracedLaunch traced() const;
    /// For looking for pointers among the arguments.
    [[nodiscard]] std::vector<Address> argumentWords() const;
    /// Each parameter that is a pointer, with its value.
    [[nodiscard]] std::vector<std::pair<const texelscope_rt::Parameter*, Address>> pointerArguments() const;
};

/// Runs one launch at a time, to its end.
class Launcher {
public:
    explicit Launcher(Device& device) : device_(device) {}

    /// For the running call. It refuses what CUDA does.
    void submit(const QueuedLaunch& queued);

    /// Of those that have begun.
    [[nodiscard]] std::uint32_t count() const { return count_; }
    [[nodiscard]] std::uint32_t endedCount() const { return endedCount_; }

    // A question about a launch that has been submitted is answered with one of these.
    RunTouches run(RunningLaunch& launch, LockstepRecord& record);
    /// A thread at a time. It is neither taken back nor concluded.
    RunTouches runBlockAlone(RunningLaunch& launch, std::uint64_t block);

    /// Records what the parked workers have seen so far.
    void gatherInterrupted();

private:
    RunTouches runOnce(RunningLaunch& launch);
    [[nodiscard]] bool mayRunInLockstep(const RunningLaunch& launch, LockstepRecord& record) const;
    /// Lockstep keeps no chart, so this runs a block a thread at a time, and takes it back.
    std::optional<SharedChart> chartOfFirstBlock(RunningLaunch& launch);
    /// Empty if it gave up, and has been taken back.
    std::optional<RunTouches> runInLockstep(RunningLaunch& launch, LockstepRecord& record);
    RunTouches runThreadByThread(RunningLaunch& launch);
    /// How one block touches a buffer shows how long its rows are.
    void learnRows(RunningLaunch& launch, RegisteredKernel& kernel);
    /// Tells a replay, which may pause or end here.
    void reach(Moment moment, RunningLaunch& launch, LockstepRecord& record);
    /// Returns false if it has to run.
    bool skipRepeat(const RunningLaunch& launch);
    void takeBack(RunningLaunch& launch, const RunTouches& touches);
    Work workOf(const RunTouches& touches);
    void gather(const RunningLaunch& launch, const RunTouches& touches);
    void conclude(const RunningLaunch& launch, const RunTouches& touches);

    Device& device_;
    std::uint32_t count_ = 0;
    std::uint32_t endedCount_ = 0;
    const RunningLaunch* running_ = nullptr;
};

} // namespace texelscope::emulator
