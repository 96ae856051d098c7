#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace texelscope::emulator {

/// Hands a launch's blocks to its workers, in order.
class BlockQueue {
public:
    struct Batch {
        std::uint64_t first = 0;
        std::uint64_t end = 0;
    };

    /// One worker's place in the order.
    class Ticket {
        friend BlockQueue;
        static constexpr std::uint64_t idle = std::numeric_limits<std::uint64_t>::max();

        std::atomic<std::uint64_t> firstTaken_ = idle; ///< no earlier block is this worker's
        bool hasTurn_ = false;
    };

    // While no worker runs.
    void enrol(const Ticket& ticket) { tickets_.push_back(&ticket); }
    void restart(std::uint64_t first = 0) {
        next_ = first;
        tickets_.clear();
    }

    /// The ticket's earlier batch must be done. Empty once the blocks before `end` are all taken.
    std::optional<Batch> take(Ticket& ticket, std::uint64_t atOnce, std::uint64_t end);

    /// Waits until every earlier block has ended. What is done after this is done in the same order in every run.
    void awaitTurn(Ticket& ticket) const;

private:
    std::atomic<std::uint64_t> next_ = 0;
    std::vector<const Ticket*> tickets_;
};

} // namespace texelscope::emulator
