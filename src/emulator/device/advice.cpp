#include "emulator/device/advice.hpp"

namespace texelscope::emulator {

namespace {

Range advisedPagesOf(const Range& range) {
    constexpr std::size_t adviceBytes = 4096;
    const Address first = range.first / adviceBytes * adviceBytes;
    return {first, (range.end() + adviceBytes - 1) / adviceBytes * adviceBytes - first};
}

} // namespace

ManagedAdvice::Stretches::iterator ManagedAdvice::splitAt(Address address) {
    return stretches_.try_emplace(address, std::prev(stretches_.upper_bound(address))->second).first;
}

void ManagedAdvice::change(const Range& range, const std::function<void(Advice&)>& edit) {
    const Range pages = advisedPagesOf(range);
    const auto end = splitAt(pages.end());
    for (auto stretch = splitAt(pages.first); stretch != end; ++stretch) edit(stretch->second);
}

Advice ManagedAdvice::commonTo(const Range& range) const {
    auto stretch = std::prev(stretches_.upper_bound(range.first));
    Advice common = stretch->second;
    for (; stretch != stretches_.end() && stretch->first < range.end(); ++stretch) {
        const Advice& other = stretch->second;
        common.isReadMostly = common.isReadMostly && other.isReadMostly;
        common.isAccessedByDevice = common.isAccessedByDevice && other.isAccessedByDevice;
        common.isAccessedByHost = common.isAccessedByHost && other.isAccessedByHost;
        if (common.preferred != other.preferred) common.preferred = {};
        if (common.lastPrefetch != other.lastPrefetch) common.lastPrefetch = {};
    }
    return common;
}

void ManagedAdvice::forget(const Range& range) {
    // A block has unused pages on both sides, so no stretch that starts in it matters to another.
    stretches_.erase(stretches_.lower_bound(range.first), stretches_.upper_bound(advisedPagesOf(range).end()));
}

} // namespace texelscope::emulator
