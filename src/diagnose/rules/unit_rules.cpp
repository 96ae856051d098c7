#include "diagnose/rules/rules.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/fetches/places.hpp"

namespace texelscope {
namespace {

// These rules guess which units were meant, from the range and the spacing of the coordinates.

/// Below this size, 0 to 1 is the whole texture in either unit.
constexpr double fewestTexelsToTell = 2;
constexpr double firstCentre = 0.5;
constexpr double secondCentre = 1.5;
constexpr double thirdCentre = 2.5;

/// A filter in texel coordinates reads about one neighbour past each edge.
constexpr double neighbourReach = 1;

/// Normalized coordinates that probe the edges stay within two textures. Under wrap or mirror, people tile four times,
/// and a large texture up to sixteen.
constexpr double probingReach = 2;
constexpr double usualTiles = 4;
constexpr double mostTiles = 16;

/// In a texture this large, nobody studies only the first texel.
constexpr double tooLargeToStudy = 16;

/// Beside axes in texels, a range within 0 to 1 is a mistake only if it covers much of that, and little of the texture.
constexpr double muchOfTheUnit = 0.5;
constexpr double fewestTexelsToMiss = 3;

/// A picture that is turned, moved or scaled down reaches this many times its size past each edge.
constexpr double transformedReach = 2;
/// Coordinates that were worked out take many values, and those of a person who tries an address mode only a few.
constexpr std::size_t fewestComputed = 12;

bool repeats(AddressMode mode) { return mode == AddressMode::Wrap || mode == AddressMode::Mirror; }

Scenario scaledBySize(Scenario scenario, const Axes& axes, bool divide) {
    for (const AxisValues& axis : axes)
        scenario = withArgumentMapped(std::move(scenario), axis.k, divide ? 1 / axis.size : axis.size, 0);
    return scenario;
}

/// For whole steps, which under normalized coordinates all name the same place.
bool stepsLookLikeTexels(const AxisValues& axis) {
    const bool reachesLastTexel = axis.highest() >= axis.size - 1;
    // -1, 0, 1, 2 is also how people try out the address modes.
    if (axis.lowest() < 0) return reachesLastTexel && axis.highest() > thirdCentre;
    const bool loneProbe = axis.values.size() == 1 && axis.highest() < probingReach;
    return reachesLastTexel || !loneProbe;
}

/// For fractions, which look like texels once most are past 1 and they go further than tiling would.
bool fractionsLookLikeTexels(const AxisValues& axis, AddressMode mode) {
    const auto pastOne = std::ranges::count_if(axis.values, [](double v) { return v > 1; });
    if (2 * pastOne <= std::ssize(axis.values) || axis.lowest() < -firstCentre) return false;
    return axis.highest() > (repeats(mode) ? std::clamp(axis.size / 2, usualTiles, mostTiles) : probingReach);
}

/// Tells texel coordinates from normalized ones that tile or probe the edges on purpose.
bool looksLikeTexels(const AxisValues& axis, AddressMode mode) {
    const bool leavesFirstTexel = axis.size >= fewestTexelsToTell && axis.highest() >= secondCentre;
    const bool staysNearTexture =
        axis.lowest() >= -firstCentre - neighbourReach && axis.highest() <= axis.size + neighbourReach;
    if (leavesFirstTexel && !staysNearTexture) {
        const bool spansTexture = axis.highest() - axis.lowest() > std::max(axis.size / 2, 2 * mostTiles);
        return spansTexture && axis.values.size() >= fewestComputed && axis.lowest() >= -transformedReach * axis.size &&
               axis.highest() <= (1 + transformedReach) * axis.size;
    }
    if (!leavesFirstTexel) return false;
    return axis.stepsByTexels() ? stepsLookLikeTexels(axis) : fractionsLookLikeTexels(axis, mode);
}

bool looksNormalized(const AxisValues& axis) {
    if (!axis.withinUnit() || axis.size < fewestTexelsToTell || axis.values.size() < 2 || axis.allOnEdges())
        return false;
    const bool edgeAndCentre = axis.values.size() == 2 && axis.allWhole(2);
    // A sweep from the first centre onward studies the filter. One that starts before it was meant for the whole
    // texture.
    const bool studiesFilter = axis.lowest() >= firstCentre && axis.size < tooLargeToStudy;
    return !edgeAndCentre && !studiesFilter;
}

/// Whether the fetches crowd around the texture's corner, as normalized coordinates do once they are turned or moved.
bool crowdAroundCorner(const Axes& axes) {
    const auto crowds = [](const AxisValues& axis) {
        const double reach = std::min(axis.size / tooLargeToStudy, 2 * transformedReach);
        return axis.size >= tooLargeToStudy && axis.values.size() >= fewestComputed && !axis.stepsByTexels() &&
               axis.lowest() >= -reach && axis.highest() <= 1 + reach;
    };
    return std::ranges::any_of(axes, crowds) &&
           std::ranges::all_of(axes, [&](const AxisValues& axis) { return crowds(axis) || axis.withinUnit(); });
}

/// The first rows of an enlargement also lie within 0 to 1. But the axis beside them is resized too, and they step as
/// finely as it does, or by no even part of 1.
bool areFirstRowsOfResize(const AxisValues& axis, const Axes& axes) {
    constexpr double alike = 3;
    const std::optional<double> step = axis.step();
    return step && std::ranges::any_of(axes, [&](const AxisValues& other) {
               const std::optional<double> otherStep = other.step();
               if (other.withinUnit() || !otherStep) return false;
               return (*otherStep < 1 && *otherStep < alike * *step) || (*otherStep != 1 && !isWhole(1 / *step));
           });
}

bool checkNotNormalized(const Evidence& evidence, const Axes& axes, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const auto found = std::ranges::find_if(
        axes, [&](const AxisValues& a) { return looksLikeTexels(a, effectiveAddressMode(scenario, a.k)); });
    if (found == axes.end()) return false;
    const bool forced = hasMipLevels(scenario);
    Axes inTexels = axes;
    // Where another axis is plainly normalized already, only the rest need dividing.
    std::erase_if(inTexels, [](const AxisValues& a) { return a.withinUnit() && !a.stepsByTexels(); });
    std::vector<Fix> fixes{{"Divide the coordinates by the size", scaledBySize(scenario, inTexels, true)}};
    const bool everyAxis = inTexels.size() == axes.size();
    if (!forced && everyAxis) {
        fixes.insert(fixes.begin(), fixBy("Turn normalized coordinates off", scenario,
                                          [](Scenario& s) { s.texture.normalizedCoords = false; }));
    }
    const AddressMode mode = effectiveAddressMode(scenario, found->k);
    const bool mayTile = repeats(mode) && statesAddressMode(scenario.texture, found->k) && !found->stepsByTexels();
    findings.push_back(
        {FindingId::CoordsNotNormalized, Severity::Warning,
         scenario.texture.normalizedCoords ? Verdict::AsTold : Verdict::Silent,
         forced ? evidence.coordinateField() : FieldId::TextureNormalizedCoords,
         fmt::format(
             "{}, like a position among {} texels, but {}. Those run from 0 to 1, so 1 is already the far edge, "
             "and {} decides what lies beyond. Divide {} by the size{}{}",
             found->range(), number(found->size),
             forced ? "a mipmapped array always takes normalized coordinates" : "coordinates are normalized",
             keyOf(mode), everyAxis ? "each coordinate" : found->argument.name,
             !forced && everyAxis ? ", or turn normalizedCoords off" : "",
             mayTile ? ". If you do mean to repeat the texture that often, nothing is wrong" : ""),
         fixes, [count = axes.size()](std::size_t k, double value) { return k < count && value > 1; }});
    findings.back().meant = fixes.back().result;
    findings.back().axes = positionsOf(inTexels);
    return true;
}

bool checkLooksNormalized(const Evidence& evidence, const Axes& axes, Findings& findings) {
    const bool isCrowded = crowdAroundCorner(axes);
    const auto found = std::ranges::find_if(
        axes, [&](const AxisValues& axis) { return looksNormalized(axis) || (isCrowded && !axis.withinUnit()); });
    if (found == axes.end()) return false;
    const bool everyAxis = isCrowded || std::ranges::all_of(axes, &AxisValues::withinUnit);
    if (!everyAxis && (found->size < fewestTexelsToMiss || found->highest() - found->lowest() < muchOfTheUnit))
        return false;
    if (!isCrowded && areFirstRowsOfResize(*found, axes)) return false;
    Axes inUnits = axes;
    std::erase_if(inUnits, [&](const AxisValues& a) { return !everyAxis && !looksNormalized(a); });
    std::vector<Fix> fixes{{"Multiply the coordinates by the size", scaledBySize(evidence.readable, inUnits, false)}};
    if (everyAxis)
        fixes.insert(fixes.begin(), fixBy("Turn normalized coordinates on", evidence.readable,
                                          [](Scenario& s) { s.texture.normalizedCoords = true; }));
    findings.push_back(
        {FindingId::CoordsLookNormalized, Severity::Warning, Verdict::AsTold, FieldId::TextureNormalizedCoords,
         fmt::format(
             "{}, like a normalized coordinate, but coordinates count texels here. So along that axis the fetches get "
             "no further than {} of {} texels. Multiply {} by the size{}",
             found->range(), found->withinUnit() ? "the start of the second" : "the first few", number(found->size),
             everyAxis && axes.size() > 1 ? "every coordinate of the fetch" : "it",
             everyAxis ? ", or turn normalizedCoords on" : ""),
         fixes, everySample});
    findings.back().meant = fixes[0].result;
    findings.back().axes = positionsOf(inUnits);
    return true;
}

/// i / N + 0.5 for each texel in turn. Under a chosen wrap that is a shift by half the texture, as an FFT needs.
bool addsHalfAfterDividing(const Scenario& scenario, const AxisValues& axis) {
    constexpr double fewestToTell = 4;
    if (statesAddressMode(scenario.texture, axis.k) && repeats(scenario.texture.addressMode[axis.k])) return false;
    return axis.size >= fewestToTell && static_cast<double>(axis.values.size()) == axis.size &&
           axis.lowest() == firstCentre && axis.highest() < secondCentre &&
           axis.allWhole(axis.size, -firstCentre * axis.size);
}

bool checkHalfInUnits(const Evidence& evidence, Axes axes, Findings& findings) {
    std::erase_if(axes, [&](const AxisValues& a) { return !addsHalfAfterDividing(evidence.readable, a); });
    if (axes.empty()) return false;
    Scenario centred = evidence.readable;
    for (const AxisValues& axis : axes)
        centred = withArgumentMapped(std::move(centred), axis.k, 1, firstCentre / axis.size - firstCentre);
    findings.push_back({.id = FindingId::HalfTexelOffset,
                        .field = evidence.coordinateField(),
                        .message = fmt::format("{}, which is i / N + 0.5. In normalized coordinates 0.5 is half the "
                                               "texture, not half a texel. Add it before you divide: (i + 0.5) / N",
                                               axes[0].range()),
                        .fixes = {{"Sample at texel centres", centred}},
                        .affects = everySample,
                        .meant = centred,
                        .axes = positionsOf(axes)});
    return true;
}

} // namespace

bool checkUnits(const Evidence& evidence, const Axes& axes, Findings& findings) {
    if (!readsNormalized(evidence.readable)) return checkLooksNormalized(evidence, axes, findings);
    return checkNotNormalized(evidence, axes, findings) || checkHalfInUnits(evidence, axes, findings);
}

} // namespace texelscope
