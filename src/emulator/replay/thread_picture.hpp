#pragma once

#include "emulator/os/pages.hpp"
#include "emulator/replay/listener.hpp"
#include "trace/questions.hpp"

namespace texelscope::emulator {

/// Gathers a value from each thread of a launch, or of one block.
class ThreadPictureWriter {
public:
    /// Refuses a launch with too many threads.
    ThreadPictureWriter(const TracedLaunch& launch, std::size_t valueBytes, bool isOneBlock);

    /// Where the worker's block begins.
    [[nodiscard]] std::size_t cornerOf(const Worker& worker) const;
    void set(std::size_t corner, unsigned thread, const void* value) const {
        const std::size_t cell = corner + cellsInBlock_[thread];
        std::byte* const place = at(values_.range().first + cell * valueBytes_);
        if (valueBytes_ == sizeof(float)) std::memcpy(place, value, sizeof(float));
        else std::memcpy(place, value, valueBytes_);
        *at(hasValue_.range().first + cell) = std::byte{1};
    }
    /// Of a whole warp.
    void setWarp(std::size_t corner, unsigned firstThread, const Bits* values) const;
    void clear() const { discardPages(hasValue_.range()); }
    /// It points into this.
    [[nodiscard]] ThreadValues values() const;

private:
    TracedLaunch launch_;
    bool isOneBlock_;
    std::size_t valueBytes_;
    std::size_t count_;
    Reservation values_;
    Reservation hasValue_;
    std::vector<std::size_t> cellsInBlock_;
};

/// Answers a question about a variable.
class VariableListener final : public Listener {
public:
    VariableListener(Device& device, const TracedLaunch& launch, question::Variable asked);

    /// A large variable is looked at in memory, which a warp in lockstep does not do.
    [[nodiscard]] bool needsThreads() const { return needsThreads_; }

    void beginBlock(Worker& worker) override;
    void endBlock(Worker& worker) override;
    void onProbe(Worker& worker, const ProbeHit& hit) override;
    void onWarpProbe(Worker& worker, const WarpHit& hit) override;
    void takeBack() override { picture_.clear(); }

    [[nodiscard]] ThreadValues values();

private:
    struct BlockState {
        bool isWanted = false;
        std::size_t corner = 0;
        std::array<Bits, mostThreads> values;
        std::array<std::uint64_t, mostThreads> passes; ///< of the trigger
        std::uint64_t mostPasses = 0;                  ///< in all the blocks of its worker
        std::array<std::uint32_t, mostThreads / warpLanes> lanesWithValue;
    };

    void take(BlockState& block, const ProbeHit& hit) const;
    void pass(BlockState& block, unsigned thread) const;

    question::Variable asked_;
    std::size_t threadsInBlock_;
    ThreadPictureWriter picture_;
    bool triggerSets_ = false;
    bool needsThreads_ = false;
    ForEachWorker<BlockState> blocks_;
};

/// Answers a question about a line's fetches.
class FetchListener final : public Listener {
public:
    FetchListener(Device& device, const TracedLaunch& launch, question::Fetches asked);

    void beginBlock(Worker& worker) override;
    [[nodiscard]] bool wantsFetches(const BoundSite& site, const texelscope_rt::FetchForm& form) const override;
    void onFetch(Worker& worker, const HeardFetch& fetch) override;
    void takeBack() override;

    question::Fetches::Answer finish();

private:
    struct WorkerState {
        std::optional<CoverageTally> tally;
        std::size_t corner = 0;
        std::array<std::uint64_t, mostThreads> counts{};
        std::uint64_t mostOfThread = 0;
    };

    Device& device_;
    question::Fetches asked_;
    Scenario scenario_;
    std::optional<Sampler> sampler_; ///< only for its footprints
    std::optional<ThreadPictureWriter> picture_;
    ForEachWorker<WorkerState> workers_;
};

} // namespace texelscope::emulator
