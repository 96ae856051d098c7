#include "emulator/record/fetch_log.hpp"

#include "emulator/device/built_ins.hpp"

namespace texelscope::emulator {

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
