#include "outcome/outcome.hpp"

#include <algorithm>
#include <cmath>

namespace texelscope {

void ComponentStatistics::add(double value) {
    if (!std::isfinite(value)) {
        ++nonFinite;
        return;
    }
    zeros += value == 0 ? 1 : 0;
    min = std::min(min, value);
    max = std::max(max, value);
}

void ComponentStatistics::merge(const ComponentStatistics& other) {
    min = std::min(min, other.min);
    max = std::max(max, other.max);
    zeros += other.zeros;
    nonFinite += other.nonFinite;
}

ComponentStatistics Statistics::overall() const {
    ComponentStatistics all;
    for (const ComponentStatistics& component : components) all.merge(component);
    return all;
}

bool Statistics::allZero() const { return samples > 0 && overall().zeros == samples * components.size(); }

bool Statistics::allConstant() const {
    return samples > 1 &&
           std::ranges::all_of(components, [](const auto& c) { return c.nonFinite == 0 && c.min == c.max; });
}

const Call* Outcome::firstFailure() const {
    const auto found = std::ranges::find_if(calls, &Call::failed);
    return found == calls.end() ? nullptr : &*found;
}

std::string Outcome::status() const {
    const Call* failure = firstFailure();
    return failure != nullptr ? failure->status : std::string(successStatus);
}

Words Outcome::sample(std::size_t index) const {
    Words result{};
    std::copy_n(words.data() + index * components, components, result.begin());
    return result;
}

bool sameWord(ChannelKind kind, std::uint32_t a, std::uint32_t b) {
    return a == b || (kind == ChannelKind::Float && std::isnan(asFloat(a)) && std::isnan(asFloat(b)));
}

bool sameFailure(const Outcome& a, const Outcome& b) {
    const Call* first = a.firstFailure();
    const Call* second = b.firstFailure();
    if (first == nullptr || second == nullptr) return first == second;
    return first->name == second->name && first->status == second->status;
}

std::size_t agreeingSamples(const Outcome& a, const Outcome& b) {
    if (!sameFailure(a, b) || a.words.size() != b.words.size() || a.strayWrites != b.strayWrites) return 0;
    std::size_t agreeing = 0;
    for (std::size_t i = 0; i < a.words.size() / a.components; ++i) {
        const auto same = [&](std::uint32_t x, std::uint32_t y) { return sameWord(a.kind, x, y); };
        agreeing += std::ranges::equal(a.sample(i), b.sample(i), same) ? 1 : 0;
    }
    return agreeing;
}

} // namespace texelscope
