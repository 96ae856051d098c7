#include "emulator/device/block_queue.hpp"

#include <algorithm>
#include <thread>

namespace texelscope::emulator {

std::optional<BlockQueue::Batch> BlockQueue::take(Ticket& ticket, std::uint64_t atOnce, std::uint64_t end) {
    ticket.hasTurn_ = false;
    for (std::uint64_t first = next_; first < end;) {
        // Published before the blocks are taken, so that a later block never misses them.
        ticket.firstTaken_ = first;
        const std::uint64_t last = std::min(first + atOnce, end);
        if (next_.compare_exchange_strong(first, last)) return Batch{first, last};
    }
    ticket.firstTaken_ = Ticket::idle;
    return std::nullopt;
}

void BlockQueue::awaitTurn(Ticket& ticket) const {
    constexpr int eagerTries = 2000;
    if (ticket.hasTurn_) return;
    for (const Ticket* other : tickets_) {
        for (int tries = 0; other->firstTaken_ < ticket.firstTaken_; ++tries) {
            if (tries < eagerTries) std::this_thread::yield();
            else std::this_thread::sleep_for(std::chrono::microseconds(50));
        }
    }
    ticket.hasTurn_ = true;
}

} // namespace texelscope::emulator
