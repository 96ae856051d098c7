#pragma once

#include "program/runtime/ledger_keeping.hpp"
#include "program/runtime/recorder.hpp"
#include "program/runtime/shared_log.hpp"
#include "program/runtime/shared_memory.hpp"

#include <atomic>
#include <bitset>
#include <fmt/ranges.h>
#include <pthread.h>

// The built-in variables, under the names that kernels.h gives them.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
extern __attribute__((visibility("default"))) __thread uint3 texelscope_threadIdx, texelscope_blockIdx,
    texelscope_blockDim, texelscope_gridDim;
}
// NOLINTEND(readability-identifier-naming)

namespace texelscope::runtime {

/// One launch, as its workers share it.
struct Grid {
    texelscope_rt::Kernel kernel{};
    dim3 size;
    dim3 blockSize;
    std::size_t sharedBytes = 0;
    std::uint32_t number = 0;
    Place place;
    bool watched = false; ///< for the window's detail
    std::atomic<std::uint64_t> nextBlock = 0;
    std::vector<Worker*> crew;

    [[nodiscard]] std::uint64_t blocks() const { return std::uint64_t{size.x} * size.y * size.z; }
    [[nodiscard]] std::uint32_t threadsInBlock() const { return blockSize.x * blockSize.y * blockSize.z; }
    /// The arguments' bytes, for looking for pointers among them.
    [[nodiscard]] std::span<const Address> argumentWords() const {
        return {static_cast<const Address*>(kernel.arguments), kernel.argumentBytes / sizeof(Address)};
    }
};

/// Something that threads did wrong at one place, during one launch.
struct Hit {
    ProgramFinding finding;
    std::uint64_t firstBlock = 0;
    std::uint64_t order = 0; ///< among its worker's hits
    std::uint64_t countedBlock = 0;
    std::bitset<mostThreads> counted;
    Address furthest = 0;
    /// Words the finding once all threads have run, where that depends on `furthest`. Returns whether it stands.
    std::function<bool(ProgramFinding&, Address furthest)> conclude;
};
using Hits = std::map<std::pair<FindingId, Address>, Hit>;

struct FetchCache;

/// One of the host's threads, as it runs blocks.
class Worker {
public:
    Worker();

    // Read on each access.
    bool probing = false;
    bool watched = false;
    bool followsWrites = false; ///< for the window, or for the ledger
    Range lastVariable;
    Range threadLocals;

    Grid* grid = nullptr;
    Scheduler scheduler{*this};
    Races races{*this};
    SharedMemory shared{*this};
    SharedLog sharedLog{*this};
    WriteLog writes;
    std::shared_ptr<FetchCache> fetches;
    std::uint64_t fetchesInBlock = 0;
    std::uint64_t atomicsInBlock = 0;
    std::int64_t clockTicks = 0;
    Hits hits;
    std::optional<std::pair<std::uint64_t, cudaError_t>> firstFault; ///< with its block
    std::string printed;

    // For ending the program.
    pthread_t thread = ::pthread_self();
    std::atomic<bool> active = false;
    std::atomic<bool> parked = false;
    Place stoppedAt;

    /// On the launching thread, before any worker starts.
    void join(Grid& launched);
    /// Takes blocks, so many at a time, until `end`.
    void runBlocks(std::uint64_t atOnce, std::uint64_t end);

    /// Waits until every earlier block has ended. What is done after this is done in the same order in every run.
    void awaitTurn();

    [[nodiscard]] std::uint64_t blockNumber() const { return block_; }
    [[nodiscard]] Index3 indexOf(unsigned threadNumber) const;
    [[nodiscard]] Culprits culprits() const { return culpritsFor(scheduler.current()); }
    [[nodiscard]] bool threadHadFault() const { return hadFault_[scheduler.current()]; }

    /// Counts the running thread. `describe` is called only for the first.
    template <class Describe> Hit& report(FindingId id, Address caller, Describe describe) {
        return reportFor(scheduler.current(), id, caller, [&] {
            ProgramFinding finding = describe();
            finding.place = here();
            return finding;
        });
    }

    /// For what is seen only after the thread has moved on.
    template <class Describe> Hit& reportFor(unsigned threadNumber, FindingId id, Address caller, Describe describe) {
        const auto [entry, isNew] = hits.try_emplace({id, caller});
        if (isNew) beginHit(entry->second, describe(), id, caller, threadNumber);
        count(entry->second, threadNumber);
        return entry->second;
    }

    /// Ends the running thread, and fails the launch as a GPU would. The other threads still run, to be counted.
    [[noreturn]] void fault(cudaError_t status);
    /// Returns only if the signal is not a thread's own doing.
    void crash(int signal, const Place& place);

private:
    static constexpr std::uint64_t idle = std::numeric_limits<std::uint64_t>::max();

    [[nodiscard]] Culprits culpritsFor(unsigned threadNumber) const;
    void beginHit(Hit& hit, ProgramFinding finding, FindingId id, Address caller, unsigned threadNumber);
    void count(Hit& hit, unsigned threadNumber);
    void runBlock(std::uint64_t number);

    std::uint64_t block_ = 0;
    Index3 blockIndex_{};
    std::bitset<mostThreads> hadFault_;            ///< in this block
    std::atomic<std::uint64_t> firstTaken_ = idle; ///< no earlier block is this worker's
    bool hasTurn_ = false;
};

/// Null while a thread runs the host's code.
inline __thread Worker* runningWorker = nullptr;

/// The calling thread's.
Worker& ownWorker();
std::vector<const Worker*> allWorkers();

/// Ends the program if the host calls what only a kernel can.
Worker& workerFor(std::string_view what);

} // namespace texelscope::runtime
