#include "emulator/record/fetch_log.hpp"

#include "emulator/device/built_ins.hpp"
#include "emulator/os/vectors.hpp"

namespace texelscope::emulator {

namespace {

using texelscope_rt::LaneWords;

/// As a table, so that the loops below become vector code.
constexpr auto laneBits = [] {
    std::array<std::uint32_t, warpLanes> bits{};
    for (unsigned lane = 0; lane < warpLanes; ++lane) bits[lane] = 1U << lane;
    return bits;
}();

template <class Holds> [[gnu::always_inline]] inline std::uint32_t lanesWhere(Holds holds) {
    std::uint32_t lanes = 0;
    for (unsigned lane = 0; lane < warpLanes; ++lane)
        lanes |= -static_cast<std::uint32_t>(holds(lane)) & laneBits[lane];
    return lanes;
}

template <class Number>
[[gnu::always_inline]] inline std::uint32_t lanesOutside(const LaneWords& words, Number lowest, Number highest) {
    return lanesWhere([&](unsigned lane) {
        const auto value = std::bit_cast<Number>(words[lane]);
        return static_cast<int>(value < lowest) | static_cast<int>(value > highest);
    });
}

} // namespace

TEXELSCOPE_FOR_EACH_VECTOR_WIDTH std::uint32_t FetchLog::Axis::mayBeNews(const LaneWords& words, std::uint32_t lanes) {
    if (overflowed_ && lowest_ > highest_) return lanes;
    if (overflowed_ && whole_)
        return lanes & lanesOutside(words, static_cast<std::int32_t>(lowest_), static_cast<std::int32_t>(highest_));
    if (overflowed_) return lanes & lanesOutside(words, static_cast<float>(lowest_), static_cast<float>(highest_));
    const auto equalsLane = [&](unsigned other) {
        const std::uint32_t word = words[other];
        return lanesWhere([&](unsigned lane) { return words[lane] == word; }) & ~(1U << other);
    };
    std::uint32_t known =
        lanesWithLastWord_ & lanesWhere([&](unsigned lane) { return words[lane] == lastWords_[lane]; });
    // A warp is mostly one or two rows of its block, which share all but one coordinate.
    for (const unsigned other : {0U, warpLanes / 2})
        known |= (lanes >> other & 1) != 0 ? equalsLane(other) >> other << other : 0;
    std::ranges::copy(words, lastWords_.begin());
    lanesWithLastWord_ = lanes;
    return lanes & ~known;
}

TEXELSCOPE_FOR_EACH_VECTOR_WIDTH std::uint32_t FetchLog::lanesInSpread(FetchOrder first) const {
    // The high halves of the hashes tell nearly always that there is none.
    const auto start = static_cast<std::uint32_t>(hashOf(first) >> 32);
    const auto step = static_cast<std::uint32_t>(goldenRatio >> 32);
    const auto limit = static_cast<std::uint32_t>(std::min<std::uint64_t>((threshold_ >> 32) + warpLanes, ~0U));
    std::uint32_t lanes = 0;
    forEachLane(lanesWhere([&](unsigned lane) { return start + lane * step + warpLanes <= limit; }),
                [&](unsigned lane) {
                    lanes |= hashOf({first.launch, first.block, first.inBlock + lane}) < threshold_ ? 1U << lane : 0;
                });
    return lanes;
}

FetchLog::FetchLog(Function function, bool keeps) {
    if (!keeps) return;
    threshold_ = std::numeric_limits<std::uint64_t>::max();
    for (const Argument& argument : argumentsOf(function)) {
        if (argument.role == Role::Gradient) break;
        axes_[axisCount_] = Axis(axisCount_, argument.isInteger());
        ++axisCount_;
    }
}

FetchLog::Kept FetchLog::keptAs(const ArgumentWords& words, const FetchOrder& order) {
    const auto narrow = [](unsigned index) { return static_cast<std::uint16_t>(index); };
    const uint3 thread = texelscope_threadIdx;
    const uint3 block = texelscope_blockIdx;
    return {
        order,
        {order.launch, {block.x, block.y, block.z}, {narrow(thread.x), narrow(thread.y), narrow(thread.z), 0}, words}};
}

void FetchLog::Axis::add(const Kept& kept) {
    const std::uint32_t word = kept.fetch.words[k_];
    if (overflowed_) {
        if (kept_.empty()) kept_ = {kept, kept};
        if (valueOf(word) < lowest_) kept_[0] = kept;
        if (valueOf(word) > highest_) kept_[1] = kept;
        lowest_ = std::min(lowest_, valueOf(word));
        highest_ = std::max(highest_, valueOf(word));
        return;
    }
    slots_[slotOf(word)] = taken + word;
    kept_.push_back(kept);
    // A sparse table, since a miss in it costs more than the fetch.
    const bool tooMany = kept_.size() > mostValues;
    if (tooMany || 4 * kept_.size() > slots_.size()) rebuild(std::exchange(kept_, {}), tooMany);
}

void FetchLog::Axis::rebuild(const std::vector<Kept>& candidates, bool overflowed) {
    const std::size_t slots = overflowed ? 2 : std::bit_ceil(4 * candidates.size() + 16);
    *this = Axis(k_, whole_);
    overflowed_ = overflowed;
    slots_.assign(slots, 0);
    shift_ = std::countl_zero(slots) + 1;
    for (const Kept& kept : candidates) {
        if (isNews(kept.fetch.words[k_])) add(kept);
    }
}

void FetchLog::Axis::merge(const Axis& other) {
    std::vector<Kept> both = kept_;
    both.insert(both.end(), other.kept_.begin(), other.kept_.end());
    std::ranges::sort(both, {}, &Kept::order);
    rebuild(both, overflowed_ || other.overflowed_);
}

void FetchLog::addToAxis(std::size_t k, const ArgumentWords& words, FetchOrder order) {
    axes_[k].add(keptAs(words, order));
}

void FetchLog::addToSpread(const ArgumentWords& words, FetchOrder order) {
    spread_.push_back(keptAs(words, order));
    if (spread_.size() >= 2 * spreadFetches) trimSpread();
}

void FetchLog::trimSpread() {
    if (spread_.size() <= spreadFetches) return;
    const auto firstDropped = spread_.begin() + spreadFetches;
    std::ranges::nth_element(spread_, firstDropped, {},
                             [](const Kept& kept) { return std::pair(hashOf(kept.order), kept.order); });
    threshold_ = hashOf(firstDropped->order);
    spread_.erase(firstDropped, spread_.end());
}

void FetchLog::Axis::takeBack(std::uint32_t launch) {
    std::vector<Kept> earlier = kept_;
    if (std::erase_if(earlier, [&](const Kept& kept) { return kept.order.launch == launch; }) > 0)
        rebuild(earlier, overflowed_);
}

void FetchLog::takeBack(std::uint32_t launch) {
    count_ = countBefore_;
    for (std::size_t k = 0; k < axisCount_; ++k) axes_[k].takeBack(launch);
    std::erase_if(spread_, [&](const Kept& kept) { return kept.order.launch == launch; });
}

void FetchLog::merge(const FetchLog& other) {
    count_ += other.count_;
    for (std::size_t k = 0; k < axisCount_; ++k) axes_[k].merge(other.axes_[k]);
    spread_.insert(spread_.end(), other.spread_.begin(), other.spread_.end());
}

std::vector<KeptFetch> FetchLog::fetches() {
    trimSpread();
    std::vector<Kept> all = spread_;
    for (const Axis& axis : axes_) all.insert(all.end(), axis.kept().begin(), axis.kept().end());
    std::ranges::sort(all, {}, &Kept::order);
    all.erase(std::ranges::unique(all, {}, &Kept::order).begin(), all.end());
    std::vector<KeptFetch> fetches(all.size());
    std::ranges::transform(all, fetches.begin(), &Kept::fetch);
    return fetches;
}

} // namespace texelscope::emulator
