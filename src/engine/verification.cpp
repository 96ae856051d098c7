#include "engine/verification.hpp"

#include "formats/scenarios/scenario_writer.hpp"
#include "model/model.hpp"
#include "scenario/random/random_scenario.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

std::string failureText(const Outcome& outcome) {
    const Call* failure = outcome.firstFailure();
    return failure != nullptr ? fmt::format("{} from {}", failure->status, failure->name) : "no error";
}

Scenario cutDown(Scenario scenario, const Outcome& measured, const Outcome& modelled) {
    constexpr std::size_t mostPoints = 4;
    scenario.notes = fmt::format("GPU: {}. Model: {}.", failureText(measured), failureText(modelled));
    std::vector<Point> differing;
    for (std::size_t i = 0; i < scenario.fetch.points.size() && differing.size() < mostPoints; ++i) {
        const Words a = measured.sample(i);
        const Words b = modelled.sample(i);
        if (std::ranges::equal(a, b, [&](std::uint32_t x, std::uint32_t y) { return sameWord(measured.kind, x, y); }))
            continue;
        differing.push_back(scenario.fetch.points[i]);
        scenario.notes +=
            fmt::format(" GPU: {:08x}. Model: {:08x}.", fmt::join(std::span(a).first(measured.components), " "),
                        fmt::join(std::span(b).first(measured.components), " "));
    }
    if (differing.empty()) differing.push_back(scenario.fetch.points[0]);
    scenario.fetch.points = Shared<Point>(std::move(differing));
    return scenario;
}

} // namespace

std::size_t closeSamples(const Outcome& measured, const Outcome& modelled) {
    if (!sameFailure(measured, modelled)) return 0;
    const ComponentStatistics range = measured.statistics.overall();
    const auto near = [&](std::uint32_t a, std::uint32_t b) {
        return sameWord(measured.kind, a, b) || std::abs(wordValue(measured.kind, a) - wordValue(measured.kind, b)) <=
                                                    closeShare * (range.max - range.min);
    };
    std::size_t count = 0;
    for (std::size_t i = 0; i < measured.statistics.samples; ++i)
        count += std::ranges::equal(measured.sample(i), modelled.sample(i), near) ? 1 : 0;
    return count;
}

Verification verifyModel(const VerifyOptions& options, const DeviceProfile& device,
                         const std::function<Outcome(const Scenario&)>& judge,
                         const std::function<void(std::size_t)>& progress) {
    Verification result;
    for (const std::string_view group : scenarioGroups()) {
        if (options.groups.empty() || std::ranges::find(options.groups, group) != options.groups.end())
            result.tallies.push_back({.group = std::string(group), .approximate = isApproximate(group)});
    }
    for (std::size_t done = 0, round = 0; done < options.fetches && !result.tallies.empty(); ++round) {
        GroupTally& tally = result.tallies[round % result.tallies.size()];
        const Scenario scenario = randomScenario(tally.group, (options.seed << 32) + round, options.pointsPerScenario);
        const std::string name = fmt::format("{}-{}-{}", tally.group, options.seed, round);
        const Outcome measured = judge(scenario);
        const Outcome modelled = runModel(scenario, device);
        const std::size_t agreeing = agreeingSamples(measured, modelled);
        ++tally.scenarios;
        tally.fetches += scenario.fetch.points.size();
        tally.agreeing += agreeing;
        if (tally.approximate) tally.close += closeSamples(measured, modelled);
        else if (agreeing != scenario.fetch.points.size())
            result.disagreements.emplace_back(name, cutDown(scenario, measured, modelled));
        if (options.record)
            result.recordings.push_back(recordingOf(name, tally.group, writeScenario(scenario, {}), measured));
        progress(done += scenario.fetch.points.size());
    }
    return result;
}

} // namespace texelscope
