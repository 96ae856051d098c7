#pragma once

#include "emulator/device/warp_functions.hpp"
#include "model/quick/layout.hpp"
#include "trace/trace.hpp"

#include <cmath>

namespace texelscope::emulator {

/// Which fetch this is, in an order that is the same in every run.
struct FetchOrder {
    std::uint32_t launch = 0;
    std::uint64_t block = 0;
    std::uint64_t inBlock = 0;
    auto operator<=>(const FetchOrder&) const = default;
};

/// Counts one worker's fetches at one site, and keeps a bounded choice of them:
///  - for each coordinate, the first fetch with each of its values, since the rules look at range and spacing;
///  - once a coordinate has had too many values, just those with its lowest and its highest;
///  - and those whose order has the smallest hash, which is an even spread.
/// None of that depends on which worker ran which block.
class FetchLog {
public:
    static constexpr std::size_t spreadFetches = 2048;
    static constexpr std::size_t mostValues = 8192;

    FetchLog(Function function, bool keeps);

    void add(const ArgumentWords& words, FetchOrder order) {
        ++count_;
        for (std::size_t k = 0; k < axisCount_; ++k) {
            // Neighbouring threads share all but one coordinate, and the tables are too large for the cache.
            if (std::exchange(previous_[k], words[k]) == words[k] && count_ > countBefore_ + 1) continue;
            if (axes_[k].isNews(words[k])) [[unlikely]]
                addToAxis(k, words, order);
        }
        if (hashOf(order) < threshold_) [[unlikely]]
            addToSpread(words, order);
    }

    /// For a warp's fetches, whose orders follow `first`. `wordsOf` must make a lane the running thread.
    template <class WordsOf>
    void addLanes(const texelscope_rt::LaneWords* arguments, std::uint32_t lanes, FetchOrder first, WordsOf wordsOf) {
        count_ += static_cast<std::uint64_t>(std::popcount(lanes));
        const auto orderOf = [&](unsigned lane) { return FetchOrder{first.launch, first.block, first.inBlock + lane}; };
        for (std::size_t k = 0; k < axisCount_; ++k) {
            forEachLane(axes_[k].mayBeNews(arguments[k], lanes), [&](unsigned lane) {
                if (axes_[k].isNews(arguments[k][lane])) [[unlikely]]
                    addToAxis(k, wordsOf(lane), orderOf(lane));
            });
        }
        forEachLane(lanesInSpread(first) & lanes, [&](unsigned lane) { addToSpread(wordsOf(lane), orderOf(lane)); });
    }
    /// For a launch that is not run, since it repeats one whose fetches are here.
    void addCount(std::uint64_t count) { count_ += count; }

    /// Before the first fetch of each run of a launch.
    void beginRun() { countBefore_ = count_; }
    void takeBack(std::uint32_t launch);
    void merge(const FetchLog& other);
    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] std::uint64_t countOfRun() const { return count_ - countBefore_; }
    [[nodiscard]] std::vector<KeptFetch> fetches();

private:
    struct Kept {
        FetchOrder order;
        KeptFetch fetch;
    };

    class Axis {
    public:
        Axis() = default;
        Axis(std::size_t k, bool whole) : k_(k), whole_(whole) {}

        [[nodiscard]] bool isNews(std::uint32_t word) const {
            if (!overflowed_) return slots_[slotOf(word)] == 0;
            const double value = valueOf(word);
            return value < lowest_ || value > highest_;
        }
        /// Leaves out most of the lanes that are not. The caller must add those that are.
        [[nodiscard]] std::uint32_t mayBeNews(const texelscope_rt::LaneWords& words, std::uint32_t lanes);
        void add(const Kept& kept);
        void merge(const Axis& other);
        void takeBack(std::uint32_t launch);
        [[nodiscard]] const std::vector<Kept>& kept() const { return kept_; }

    private:
        [[nodiscard]] double valueOf(std::uint32_t word) const {
            return whole_ ? static_cast<double>(static_cast<std::int32_t>(word)) : asFloat(word);
        }
        /// The slot that holds the word, or the empty one where it would go.
        [[nodiscard]] std::size_t slotOf(std::uint32_t word) const {
            std::size_t slot = word * goldenRatio >> shift_;
            while (slots_[slot] != 0 && slots_[slot] != taken + word) slot = (slot + 1) & (slots_.size() - 1);
            return slot;
        }
        void rebuild(const std::vector<Kept>& candidates, bool overflowed);

        static constexpr std::uint64_t taken = std::uint64_t{1} << 32;
        std::size_t k_ = 0;
        bool whole_ = false;
        bool overflowed_ = false;
        int shift_ = 60;
        double lowest_ = HUGE_VAL;
        double highest_ = -HUGE_VAL;
        std::vector<std::uint64_t> slots_ = std::vector<std::uint64_t>(16);
        std::vector<Kept> kept_;
        /// Words that it has, each at the lane that brought it last.
        std::array<std::uint32_t, warpLanes> lastWords_{};
        std::uint32_t lanesWithLastWord_ = 0;
    };

    static constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;

    static std::uint64_t hashOf(const FetchOrder& order) {
        // The odd factors keep one block's choice from repeating in the next.
        return (order.inBlock + order.block * 0x1000193 + order.launch * 0x100000001B3ULL) * goldenRatio;
    }
    static Kept keptAs(const ArgumentWords& words, const FetchOrder& order);
    [[gnu::noinline]] void addToAxis(std::size_t k, const ArgumentWords& words, FetchOrder order);
    [[gnu::noinline]] void addToSpread(const ArgumentWords& words, FetchOrder order);
    [[nodiscard]] std::uint32_t lanesInSpread(FetchOrder first) const;
    void trimSpread();

    std::uint64_t count_ = 0;
    std::uint64_t countBefore_ = 0;
    std::uint64_t threshold_ = 0;
    std::size_t axisCount_ = 0;
    std::array<std::uint32_t, 5> previous_{};
    std::array<Axis, 5> axes_;
    std::vector<Kept> spread_;
};

} // namespace texelscope::emulator
