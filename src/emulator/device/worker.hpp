#pragma once

#include "emulator/checks/dynamic_arrays.hpp"
#include "emulator/checks/touches.hpp"
#include "emulator/device/fetch.hpp"
#include "emulator/device/launches.hpp"
#include "emulator/device/shared_memory.hpp"
#include "emulator/lockstep/warps.hpp"
#include "emulator/os/parking.hpp"
#include "emulator/record/ledger_recorder.hpp"
#include "emulator/record/shared_log.hpp"
#include "emulator/record/thread_tally.hpp"

namespace texelscope::emulator {

/// Runs blocks on one of the host's threads. Each of its parts has that thread's share of one job.
class Worker {
public:
    struct Fault {
        std::uint64_t block = 0;
        cudaError_t status = cudaSuccess;
    };

    /// For the calling thread.
    explicit Worker(Device& owner);

    // Read on each access.
    bool isInLockstep = false; ///< its running block
    bool recordsDetail = false;
    bool logsWrites = false;     ///< for the ledger
    bool hasSwapChanged = false; ///< the last one, for the probe that follows it
    bool lastAtomicWasShared = false;
    Address justReadTexel = 0; ///< of a surface, until the next access to one

    Device& device;
    RunningLaunch* launch = nullptr;
    Scheduler scheduler{*this};
    Touches touches{*this};
    Handovers handovers{scheduler};
    Races races{*this};
    DynamicArrays dynamicArrays{*this};
    SharedMemory shared{device};
    Fetcher fetcher{*this};
    Warps warps{*this};
    ThreadTally tally;
    SharedLog sharedLog{*this};
    WriteLog writes;
    std::string printed; ///< by the blocks that it has taken last
    ParkableThread thread;

    std::int64_t clockTicks = 0; ///< each block starts it from 0

    /// On the launching thread, before any worker starts.
    void join(RunningLaunch& launched);
    /// Takes blocks, so many at a time, until none is left or the launch must be run again anyway.
    void runBlocks(std::uint64_t atOnce);
    [[nodiscard]] bool isRunning() const { return isRunning_; }

    /// Waits until every earlier block has ended.
    void awaitTurn() {
        if (launch->onAwaitingTurn) launch->onAwaitingTurn();
        awaitTurnToWrite();
    }
    /// Likewise, where it does not look at what they did.
    void awaitTurnToWrite() { launch->queue.awaitTurn(ticket_); }

    [[nodiscard]] std::uint64_t blockNumber() const { return block_; }
    [[nodiscard]] const Index3& blockIndex() const { return blockIndex_; }
    [[nodiscard]] Index3 indexOf(unsigned threadNumber) const;
    /// In lockstep, the first of its warp.
    [[nodiscard]] unsigned runningThread() const {
        return isInLockstep ? warps.current() * warpLanes : scheduler.current();
    }
    // These two are for while it runs a thread at a time.
    [[nodiscard]] RunningWarp runningWarp() const { return {&scheduler.clock(), scheduler.current() / warpLanes}; }
    [[nodiscard]] LineAccess accessOfThread(const Range& part) const {
        return LineAccess::ofLane(scheduler.current() % warpLanes, part);
    }

    [[nodiscard]] bool threadIsSuspect() const { return tally.isSuspect(scheduler.current()); }

    /// Counts the running thread. `describe` gives the fact, and is called only for the first.
    template <class Describe> Observation& observe(Address caller, Describe describe, int variant = 0) {
        tellOfFinding();
        const auto first = [&] { return observationOf(describe(), scheduler.current(), here()); };
        return tally.count<decltype(describe())>(scheduler.current(), caller, first, variant);
    }
    /// For what is seen only after a thread has moved on, when its callers are no longer known.
    template <class Describe>
    Observation& observeOf(unsigned threadNumber, Address caller, Describe describe, int variant = 0) {
        return tally.count<decltype(describe())>(
            threadNumber, caller, [&] { return observationOf(describe(), threadNumber, placeOf(caller)); }, variant);
    }
    [[nodiscard]] Observation observationOf(Fact fact, unsigned threadNumber, Place place) const;

    /// Ends the running thread, and fails the launch as a GPU would. The other threads still run, to be counted.
    [[noreturn]] void fault(Observation& cause, cudaError_t status);
    [[nodiscard]] const std::optional<Fault>& firstFault() const { return firstFault_; }

private:
    [[nodiscard]] Place here() const;
    [[nodiscard]] Place placeOf(Address caller) const;
    void runBlock(std::uint64_t number);
    void runThreadByThread();
    void tellOfFinding();

    BlockQueue::Ticket ticket_;
    std::atomic<bool> isRunning_ = false;
    std::uint64_t block_ = 0;
    Index3 blockIndex_{};
    std::optional<Fault> firstFault_;
};

/// Null while a thread runs the host's code.
inline __thread Worker* runningWorker = nullptr;

} // namespace texelscope::emulator
