#include "diagnose/evidence.hpp"

#include "base/limits.hpp"
#include "model/simd/sweep.hpp"
#include "model/surface_run.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/fetches/places.hpp"
#include <fmt/format.h>

namespace texelscope {

namespace {

Scenario withReadingFunction(const Scenario& scenario) {
    return canRead(scenario.fetch.function, geometryOf(scenario)) ? scenario
                                                                  : withFunction(scenario, naturalFunction(scenario));
}

} // namespace

bool everySample(std::size_t /*argument*/, double /*value*/) { return true; }

Scenario withDoublesAsInts(Scenario scenario) {
    const ChannelFormat pairs = channelFormat({ScalarType::Int32, 2 * dataFormat(scenario.data).channels});
    scenario.channel.bits = pairs.bits;
    scenario.channel.kind = pairs.kind;
    scenario.fetch.type = scenario.data.channels == 1 ? FetchType::Int2 : FetchType::Int4;
    return scenario;
}

std::optional<Scenario> accepted(Scenario scenario, const DeviceProfile& device) {
    if (!shapeSuitsFlags(scenario) || !withinSizeLimit(scenario, device)) return std::nullopt;
    if (texelOf(scenario).type == ScalarType::Float64) {
        if (scenario.data.channels > 2) return std::nullopt;
        scenario = withDoublesAsInts(std::move(scenario));
    }
    scenario.resource.pitchInBytes.reset();
    scenario.resource.sizeInBytes.reset();
    scenario.upload = {};
    const Plan plan = planFor(scenario, device);
    return std::max(plan.hostBytes, plan.readBytes) <= limits::dataBytes ? std::optional(scenario) : std::nullopt;
}

Evidence::Evidence(const Scenario& examined, const DeviceProfile& profile)
    : scenario(examined), device(profile), plan(planFor(examined, profile)),
      setup(predictCalls(examined, plan, profile)), readable(withReadingFunction(examined)), coordinates(readable) {
    const auto working = accepted(readable, device);
    if (!working) return;
    const Sampler& made = sampler_.emplace(*working);
    picks_ = coordinates.spread(coordinates.isList() || coordinates.size() <= 4096 ? 4096 : 512);
    results_.resize(picks_.size());
    forEachFetch(picks_.size(), [&](std::size_t i) { results_[i] = made.fetch(coordinates.at(picks_[i])); });
}

std::size_t Evidence::changedBy(const Scenario& variant, const AffectedArgument& among) const {
    const auto working = accepted(variant, device);
    const Coordinates moved(variant);
    if (!sampler_ || !working || moved.size() != coordinates.size()) return 0;
    const Sampler other(*working);
    const std::size_t components = componentsOf(scenario.fetch.type);
    const auto same = [kind = resultKind(readable)](std::uint32_t a, std::uint32_t b) { return sameWord(kind, a, b); };
    std::size_t changed = 0;
    for (std::size_t i = 0; i < picks_.size(); ++i) {
        const Point point = coordinates.at(picks_[i]);
        if (among && !affectsAnyArgument(among, point)) continue;
        const Words words = other.fetch(moved.at(picks_[i]));
        changed +=
            std::ranges::equal(std::span(words).first(components), std::span(results_[i]).first(components), same) ? 0
                                                                                                                   : 1;
    }
    return changed;
}

std::string Evidence::describePicks() const {
    return picks_.size() < coordinates.size() ? fmt::format("the {} samples tried", picks_.size()) : "these samples";
}

bool Evidence::userChoseRange() const { return knowsCoordinates() && !hasAutomaticRange(scenario); }

} // namespace texelscope
