#pragma once

#include "emulator/device/scheduler.hpp"

namespace texelscope::emulator {

/// How far a thread has handed an access on to others.
enum class Handover : std::uint8_t {
    None,
    Signalled, ///< an atomic or a volatile write followed it
    Fenced,    ///< and a fence lay between the two
};

/// Follows the fences, atomics and flags of one worker's block. Another thread comes after an access if that was handed
/// on, and if it has since used what an atomic or a volatile read gave. Which flag each of them used is not compared.
class Handovers {
public:
    explicit Handovers(Scheduler& scheduler) : scheduler_(scheduler) {}

    // For the running thread.
    void fence(bool reachesOtherBlocks);
    void signal();
    void acquire();

    /// Of an access in the running block.
    [[nodiscard]] Handover of(unsigned thread, std::uint64_t time) const;
    [[nodiscard]] Handover toOtherBlocks(unsigned thread, std::uint64_t time) const;
    [[nodiscard]] bool hasFenced(unsigned thread) const;
    [[nodiscard]] bool blockHasSignalled() const { return lastSignal_ > scheduler_.clock().blockStart; }
    /// Whether the running thread has, or one that it has waited for.
    [[nodiscard]] bool hasAcquiredSince(std::uint64_t time) const;

private:
    static constexpr unsigned mostWarps = mostThreads / warpLanes;

    /// Until when each thread's accesses lie before some event: by the thread itself, or by one that waited for it.
    struct Horizon {
        std::array<std::uint64_t, mostThreads> ofThread{};
        std::array<std::uint64_t, mostWarps> ofWarp{};
        std::uint64_t ofBlock = 0;

        void add(unsigned thread, const SyncClock& clock);
        [[nodiscard]] bool covers(unsigned thread, std::uint64_t time) const;
    };

    /// The last acquisition among some threads, and the last before they met.
    struct Acquired {
        std::uint64_t last = 0;
        std::uint64_t earlier = 0;

        [[nodiscard]] std::uint64_t before(std::uint64_t meeting) const { return last < meeting ? last : earlier; }
        void add(std::uint64_t now, std::uint64_t meeting) { *this = {now, before(meeting)}; }
    };

    void publishFences(unsigned first, unsigned count, std::uint64_t before);

    Scheduler& scheduler_;
    Horizon fences_;
    Horizon signals_;
    Horizon fencedSignals_;
    std::uint64_t lastFence_ = 0;
    std::uint64_t lastDeviceFence_ = 0;
    std::uint64_t lastSignal_ = 0;
    std::uint64_t publishedAtBarrier_ = 0;
    std::array<std::uint64_t, mostThreads> acquiredByThread_{};
    std::array<Acquired, mostWarps> acquiredInWarp_{};
    Acquired acquiredInBlock_;
};

} // namespace texelscope::emulator
