#include "diagnose/edge_habit.hpp"
#include "diagnose/rules/rules.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

void checkHalfTexel(const Evidence& evidence, const Axes& axes, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    if (scenario.texture.filterMode != FilterMode::Linear || info(scenario.fetch.function).gathers) return;
    // On a coarser mip level, the centres lie on level 0's edges.
    const auto level = info(scenario.fetch.function).position(Role::Lod);
    if (level && std::ranges::any_of(evidence.coordinates.axis(*level), [](double v) { return v > 0; })) return;
    if (info(scenario.fetch.function).takesGradients() && hasMipLevels(scenario)) return;
    std::vector<EdgeHabit> habits = edgeHabits(scenario, axes);
    // With no end given, only the offset puts the fetches where they are.
    std::erase_if(habits, [&](const EdgeHabit& habit) {
        return !evidence.userChoseRange() && scenario.fetch.grid.offset[habit.k] == Grid().offset[habit.k];
    });
    std::vector<std::string> offenders;
    for (const EdgeHabit& habit : habits) {
        // Integers cannot be filtered, which is a fault of its own; this one would follow as soon as they could.
        if (filtersIntegers(scenario) ? heldSize(scenario)[habit.k] > 1
                                      : evidence.changedBy(atCentres(scenario, {&habit, 1})) > 0)
            offenders.push_back(
                fmt::format("{} = {}", argumentsOf(scenario.fetch.function)[habit.k].name, habit.formula));
    }
    if (offenders.empty()) return;
    const Scenario centred = atCentres(scenario, habits);
    findings.push_back(
        {.id = FindingId::HalfTexelOffset,
         .field = evidence.coordinates.isList() ? FieldId::FetchPoints : FieldId::FetchGridOffset,
         .message = fmt::format("the fetches mix a neighbour into the texel that they name. They are at {}, but the "
                                "centre of texel i lies at {}, and a linear filter blends everywhere else. Fetch at "
                                "the centres",
                                fmt::join(offenders, " and "), readsNormalized(scenario) ? "(i + 0.5) / N" : "i + 0.5"),
         .fixes = {{"Sample at texel centres", centred}, usePointFilter(scenario)},
         .affects = everySample,
         .meant = centred});
}

} // namespace

void checkCoordinates(const Evidence& evidence, Findings& findings) {
    if (!evidence.knowsCoordinates()) return;
    const Axes axes = spatialAxes(evidence.readable, evidence.coordinates);
    const Axes indexes = integerAxes(evidence.readable, evidence.coordinates);
    const std::size_t earlier = findings.size();
    const bool chosen = evidence.userChoseRange();
    const bool wrongUnits = chosen && checkUnits(evidence, axes, findings);
    const bool wrongReach = chosen && !wrongUnits && checkReach(evidence, axes.empty() ? indexes : axes, findings);
    if (!wrongUnits && !wrongReach) checkAddressModes(evidence, axes, findings);
    if (chosen) checkIndexes(evidence, indexes, findings);
    // Texel coordinates read as normalized ones all fall on the texture's edge, which says nothing new.
    if (!wrongReach && !(wrongUnits && readsNormalized(evidence.readable))) checkHalfTexel(evidence, axes, findings);
    if (evidence.readable.fetch.function == evidence.scenario.fetch.function) return;
    for (Finding& finding : std::span(findings).subspan(earlier))
        finding.message =
            fmt::format("once it is read with {}, {}", keyOf(evidence.readable.fetch.function), finding.message);
}

} // namespace texelscope
