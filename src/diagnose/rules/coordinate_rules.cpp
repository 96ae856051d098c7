#include "diagnose/edge_habit.hpp"
#include "diagnose/rules/rules.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

std::string_view nameOfAxis(const Scenario& scenario, const EdgeHabit& habit) {
    return argumentsOf(scenario.fetch.function)[habit.k].name;
}

std::string describeReduction(const Scenario& scenario, const EdgeHabit& habit) {
    return fmt::format(
        "the fetches mix each block of {0} texels with the block before it. They are at {1} = {0} * i{2}, "
        "where block i starts, and a linear filter blends the texels on both sides. Fetch at its "
        "middle, {0} * (i + 0.5){2}",
        number(habit.block), nameOfAxis(scenario, habit), readsNormalized(scenario) ? " / N" : "");
}

std::string describeEdges(const Scenario& scenario, const Axes& axes, std::span<const EdgeHabit> habits) {
    std::vector<std::string> formulas;
    for (const EdgeHabit& habit : habits)
        formulas.push_back(fmt::format("{} = {}", nameOfAxis(scenario, habit), habit.formula));
    // Away from the first texel, nothing tells a copy of a region from a box filter over it.
    const bool mayAverage = std::ranges::all_of(axes, [](const AxisValues& axis) { return axis.lowest() > 0; });
    return fmt::format("the fetches mix a neighbour into the texel that they name. They are at {}, but the centre of "
                       "texel i lies at {}, and a linear filter blends everywhere else. Fetch at the centres{}",
                       fmt::join(formulas, " and "), readsNormalized(scenario) ? "(i + 0.5) / N" : "i + 0.5",
                       mayAverage ? ", unless you want that average" : "");
}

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
    std::vector<EdgeHabit> offenders = habits;
    // Integers cannot be filtered, which is a fault of its own; this one would follow as soon as they could.
    std::erase_if(offenders, [&](const EdgeHabit& habit) {
        return filtersIntegers(scenario) ? heldSize(scenario)[habit.k] <= 1
                                         : evidence.changedBy(atCentres(scenario, {&habit, 1})) == 0;
    });
    if (offenders.empty()) return;
    const Scenario centred = atCentres(scenario, habits);
    Finding finding{.id = FindingId::HalfTexelOffset,
                    .field = evidence.coordinates.isList() ? FieldId::FetchPoints : FieldId::FetchGridOffset,
                    .affects = everySample,
                    .meant = centred,
                    .axes = positionsOf(offenders)};
    if (const auto reduced = std::ranges::max(offenders, {}, &EdgeHabit::block); reduced.block > 1) {
        finding.message = describeReduction(scenario, reduced);
        finding.fixes = {{"Sample at the middle of each block", centred}, usePointFilter(scenario)};
    } else {
        finding.message = describeEdges(scenario, axes, offenders);
        finding.fixes = {{"Sample at texel centres", centred}, usePointFilter(scenario)};
    }
    findings.push_back(std::move(finding));
}

/// With the point filter, i / (N - 1) names each texel rightly but the last.
void checkLastTexel(const Evidence& evidence, const Axes& axes, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    if (scenario.texture.filterMode != FilterMode::Point || !readsNormalized(scenario) || !evidence.userChoseRange() ||
        info(scenario.fetch.function).gathers || hasMipLevels(scenario))
        return;
    constexpr double mostProbes = 5; // 0 to 1 in quarters
    std::vector<EdgeHabit> habits = edgeHabits(scenario, axes);
    std::erase_if(habits, [&](const EdgeHabit& habit) {
        const AxisValues& axis = *std::ranges::find(axes, habit.k, &AxisValues::k);
        return habit.steps == habit.texelsPerUnit || axis.size <= mostProbes || axis.highest() != 1 ||
               static_cast<double>(axis.values.size()) != axis.size ||
               evidence.changedBy(atCentres(scenario, {&habit, 1})) == 0;
    });
    if (habits.empty()) return;
    const Scenario centred = atCentres(scenario, habits);
    findings.push_back(
        {.id = FindingId::HalfTexelOffset,
         .field = evidence.coordinateField(),
         .message = fmt::format("the last texel is never read. {} = i / (N - 1) ends at 1, which is just past it, and "
                                "{} decides what lies there. Fetch at the centres, (i + 0.5) / N",
                                nameOfAxis(scenario, habits[0]), keyOf(effectiveAddressMode(scenario, habits[0].k))),
         .fixes = {{"Sample at texel centres", centred}},
         .affects = [k = habits[0].k](std::size_t which, double value) { return which == k && value == 1; },
         .meant = centred,
         .axes = positionsOf(habits)});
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
    if (!wrongReach && !wrongUnits) checkLastTexel(evidence, axes, findings);
    if (evidence.readable.fetch.function == evidence.scenario.fetch.function) return;
    for (Finding& finding : std::span(findings).subspan(earlier))
        finding.message =
            fmt::format("once it is read with {}, {}", keyOf(evidence.readable.fetch.function), finding.message);
}

} // namespace texelscope
