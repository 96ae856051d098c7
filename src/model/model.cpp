#include "model/model.hpp"

#include "base/draft_array.hpp"
#include "model/setup.hpp"
#include "model/simd/lanes.hpp"
#include "model/simd/sweep.hpp"
#include "model/surface_run.hpp"

#include <algorithm>
#include <oneapi/tbb/parallel_for.h>

namespace texelscope {

namespace {

void clearUnwritten(std::span<std::uint32_t> words, const Outcome& outcome, const Extent& covered) {
    const std::size_t rowWords = outcome.shape[0] * outcome.components;
    for (std::size_t row = 0; row < outcome.shape[1] * outcome.shape[2]; ++row) {
        const bool written = row % outcome.shape[1] < covered[1] && row / outcome.shape[1] < covered[2];
        std::ranges::fill(
            words.subspan(row * rowWords, rowWords).subspan(written ? covered[0] * outcome.components : 0), 0);
    }
}

} // namespace

std::uint32_t afterKernel(const Scenario& scenario, std::uint32_t word) {
    const FetchType type = scenario.fetch.type;
    if (!scenario.kernel.square) return narrowed(type, word);
    return kindOf(type) == ChannelKind::Float ? asWord(asFloat(word) * asFloat(word)) : narrowed(type, word * word);
}

Statistics measure(std::span<const std::uint32_t> words, ChannelKind kind, std::size_t components) {
    constexpr std::size_t chunk = 1 << 18;
    Statistics total{words.size() / components, std::vector<ComponentStatistics>(components)};
    std::vector parts(divideUp(words.size(), chunk), total.components);
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t i) {
        measureLanes(words.subspan(i * chunk, std::min(chunk, words.size() - i * chunk)), kind, parts[i]);
    });
    for (const auto& part : parts) {
        for (std::size_t c = 0; c < components; ++c) total.components[c].merge(part[c]);
    }
    return total;
}

Outcome runModel(const Scenario& scenario, const DeviceProfile& device) {
    const Coordinates coordinates(scenario);
    const Launch launch = launchFor(scenario.kernel, coordinates.shape());
    SetupPrediction setup = predictCalls(scenario, planFor(scenario, device), device);
    Outcome outcome{.calls = std::move(setup.calls),
                    .shape = coordinates.shape(),
                    .kind = kindOf(scenario.fetch.type),
                    .components = componentsOf(scenario.fetch.type)};
    outcome.calls.push_back(launchCall(scenario.fetch, launch));

    const bool launches = launchIsValid(launch);
    if (!launches) outcome.calls.back().status = device.invalidLaunchStatus;
    const Extent covered = launches ? launch.covered(outcome.shape) : Extent{};
    if (guardLetsOneThrough(scenario.kernel) && launch.threads(0) > outcome.shape[0])
        outcome.strayWrites = covered[1] * covered[2];

    DraftArray<std::uint32_t> draft(coordinates.size() * outcome.components);
    const std::span words = draft.view();
    // After a kernel's fault, every later call fails, so no sample comes back.
    const bool runs = launches && setup.hasTexture && writeFault(scenario) == SurfaceFault::None;
    const SurfaceFault fault = runs ? readFault(scenario) : SurfaceFault::None;
    if (fault != SurfaceFault::None) outcome.calls.push_back(faultReport(fault, "reads"));
    const bool reads = runs && fault == SurfaceFault::None;
    if (reads) sweep(Sampler(scenario), coordinates, outcome.components, words);
    clearUnwritten(words, outcome, reads ? covered : Extent{});
    if (scenario.kernel.square || isNarrow(scenario.fetch.type))
        std::ranges::transform(words, words.begin(), [&](std::uint32_t word) { return afterKernel(scenario, word); });
    outcome.statistics = measure(words, outcome.kind, outcome.components);
    outcome.words = std::move(draft).finish();
    return outcome;
}

} // namespace texelscope
