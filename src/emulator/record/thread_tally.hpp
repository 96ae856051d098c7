#pragma once

#include "emulator/device/scheduler.hpp"
#include "trace/observation.hpp"

#include <bitset>
#include <boost/mp11/algorithm.hpp>
#include <map>

namespace texelscope::emulator {

/// A thread may do both of a pair at one place, and they are one mistake. So whichever comes first stands for both.
template <class Known> constexpr std::size_t countedAs = boost::mp11::mp_find<Fact, Known>::value;
template <> inline constexpr std::size_t countedAs<seen::WildAccess> = countedAs<seen::Overrun>;
template <> inline constexpr std::size_t countedAs<seen::SkippedBarrier> = countedAs<seen::SplitBarrier>;
template <> inline constexpr std::size_t countedAs<seen::UnsetConstantRead> = countedAs<seen::UnfilledRead>;

/// What one worker's threads are seen to do during one launch. Each kind of fact at each place is described by its
/// first thread, and the others are counted.
class ThreadTally {
public:
    void beginBlock(std::uint64_t block);

    /// `describe` gives the observation, with a `Known` for its fact. It is called only for the first thread.
    /// `variant` tells different mistakes of that type apart.
    template <class Known, class Describe>
    Observation& count(unsigned thread, Address caller, Describe describe, int variant = 0) {
        const auto [entry, isNew] = entries_.try_emplace({countedAs<Known>, variant, caller});
        if (isNew) entry->second = {describe(), block_, entries_.size(), block_};
        countThread(entry->second, thread);
        return entry->second.observation;
    }

    /// Whether a thread of this block has done something that makes what it does next suspect.
    [[nodiscard]] bool isSuspect(unsigned thread) const { return suspects_[thread]; }
    [[nodiscard]] bool hasSuspects() const { return hasSuspects_; }

    /// Empties the tallies of one launch, and gives their sum in an order that does not depend on which had which
    /// block.
    static std::vector<Observation> takeSum(std::span<ThreadTally* const> tallies);

private:
    struct Entry {
        Observation observation;
        std::uint64_t firstBlock = 0;
        std::size_t order = 0; ///< among this tally's entries
        std::uint64_t countedBlock = 0;
        std::bitset<mostThreads> counted;
    };
    using Entries = std::map<std::tuple<std::size_t, int, Address>, Entry>;

    void countThread(Entry& entry, unsigned thread);

    Entries entries_;
    std::uint64_t block_ = 0;
    std::bitset<mostThreads> suspects_;
    bool hasSuspects_ = false;
};

} // namespace texelscope::emulator
