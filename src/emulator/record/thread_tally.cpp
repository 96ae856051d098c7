#include "emulator/record/thread_tally.hpp"

namespace texelscope::emulator {

namespace {

/// After these, a thread's values are still ones that a GPU could give.
bool leavesThreadSound(const Fact& fact) {
    return std::holds_alternative<seen::DivisionByZero>(fact) || std::holds_alternative<seen::UnknownConversion>(fact);
}

void addTo(Observation& first, const Observation& later) {
    first.threads->count += later.threads->count;
    if (first.status.empty()) first.status = later.status;
    const auto reachFurther = [&]<class Known>(Known& known) {
        if constexpr (requires { known.furthest; }) {
            if (const auto* like = std::get_if<Known>(&later.fact))
                known.furthest = std::max(known.furthest, like->furthest);
        }
    };
    std::visit(reachFurther, first.fact);
}

} // namespace

void ThreadTally::beginBlock(std::uint64_t block) {
    block_ = block;
    suspects_.reset();
}

void ThreadTally::countThread(Entry& entry, unsigned thread) {
    if (!leavesThreadSound(entry.observation.fact)) suspects_[thread] = hasSuspects_ = true;
    if (std::exchange(entry.countedBlock, block_) != block_) entry.counted.reset();
    if (entry.counted[thread]) return;
    entry.counted[thread] = true;
    ++entry.observation.threads->count;
}

std::vector<Observation> ThreadTally::takeSum(std::span<ThreadTally* const> tallies) {
    Entries all;
    for (ThreadTally* tally : tallies) {
        tally->hasSuspects_ = false;
        for (auto& [key, entry] : std::exchange(tally->entries_, {})) {
            const auto [kept, isNew] = all.try_emplace(key, entry);
            if (isNew) continue;
            if (entry.firstBlock < kept->second.firstBlock) std::swap(entry, kept->second);
            addTo(kept->second.observation, entry.observation);
        }
    }
    std::vector<Entry*> inOrder;
    for (auto& [key, entry] : all) inOrder.push_back(&entry);
    std::ranges::sort(inOrder, {}, [](const Entry* entry) { return std::pair(entry->firstBlock, entry->order); });
    std::vector<Observation> sum;
    sum.reserve(inOrder.size());
    for (Entry* entry : inOrder) sum.push_back(std::move(entry->observation));
    return sum;
}

} // namespace texelscope::emulator
