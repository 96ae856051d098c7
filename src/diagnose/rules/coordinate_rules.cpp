#include "diagnose/rules/rules.hpp"
#include "scenario/edits.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

bool isWhole(double value) { return std::abs(value - std::round(value)) <= std::max(1e-3, std::abs(value) * 4e-7); }

/// The distinct finite values that one argument takes, in order.
struct AxisValues {
    std::size_t k;
    Argument argument;
    double size;
    std::vector<double> values;

    [[nodiscard]] double lowest() const { return values.front(); }
    [[nodiscard]] double highest() const { return values.back(); }
    [[nodiscard]] bool allWhole(double scale, double shift = 0) const {
        return std::ranges::all_of(values, [&](double v) { return isWhole(v * scale + shift); });
    }
    [[nodiscard]] std::string range() const {
        if (values.size() == 1) return fmt::format("{} is {:.6g}", argument.name, lowest());
        return fmt::format("{} runs from {:.6g} to {:.6g}", argument.name, lowest(), highest());
    }
};

std::vector<AxisValues> axesOf(const Evidence& evidence, bool spatial) {
    const auto arguments = argumentsOf(evidence.readable.fetch.function);
    const Extent size = evidence.plan.levels[0].size;
    std::vector<AxisValues> axes;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (spatial ? !arguments[k].isSpatial() : !arguments[k].isInteger()) continue;
        std::vector<double> values = evidence.coordinates.axis(k);
        std::erase_if(values, [](double v) { return !std::isfinite(v); });
        std::ranges::sort(values);
        values.erase(std::ranges::unique(values).begin(), values.end());
        const std::size_t layers = std::max<std::size_t>(size[2] / (evidence.readable.resource.cubemap ? 6 : 1), 1);
        if (!values.empty())
            axes.push_back({k, arguments[k], static_cast<double>(arguments[k].role == Role::Layer ? layers : size[k]),
                            std::move(values)});
    }
    return axes;
}

Scenario scaledBySize(Scenario scenario, const std::vector<AxisValues>& axes, bool divide) {
    for (const AxisValues& axis : axes)
        scenario = withArgumentMapped(std::move(scenario), axis.k, divide ? 1 / axis.size : axis.size, 0);
    return scenario;
}

/// Tells texel coordinates from normalized ones that tile or probe the edges on purpose.
bool looksLikeTexels(const AxisValues& axis, AddressMode mode) {
    if (axis.size < 2 || axis.highest() < 1.5 || axis.highest() > axis.size + 1 || axis.lowest() < -1.5) return false;
    const bool spansTexture = axis.highest() >= axis.size - 1;
    if (axis.allWhole(1) || axis.allWhole(1, 0.5)) {
        return axis.lowest() >= 0 ? axis.highest() >= 2 || spansTexture || axis.values.size() > 1
                                  : spansTexture && axis.highest() > 2.5;
    }
    const auto beyond = std::ranges::count_if(axis.values, [](double v) { return v > 1; });
    if (2 * beyond <= std::ssize(axis.values) || axis.lowest() < -0.5) return false;
    const bool repeats = mode == AddressMode::Wrap || mode == AddressMode::Mirror;
    return axis.highest() > (repeats ? std::max(4.0, std::min(axis.size / 2, 16.0)) : 2);
}

bool checkNotNormalized(const Evidence& evidence, const std::vector<AxisValues>& axes, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const auto found = std::ranges::find_if(
        axes, [&](const AxisValues& a) { return looksLikeTexels(a, effectiveAddressMode(scenario, a.k)); });
    if (found == axes.end()) return false;
    const bool forced = hasMipLevels(scenario);
    std::vector<AxisValues> inTexels = axes;
    // Where another axis is plainly normalized already, only the rest need dividing.
    std::erase_if(inTexels, [](const AxisValues& a) {
        return a.lowest() >= 0 && a.highest() <= 1 && !a.allWhole(1) && !a.allWhole(1, 0.5);
    });
    std::vector<Fix> fixes{{"Divide the coordinates by the size", scaledBySize(scenario, inTexels, true)}};
    if (!forced && inTexels.size() == axes.size()) {
        fixes.insert(fixes.begin(), fixBy("Turn normalized coordinates off", scenario,
                                          [](Scenario& s) { s.texture.normalizedCoords = false; }));
    }
    findings.push_back(
        {"coords-not-normalized", Severity::Warning,
         scenario.texture.normalizedCoords ? Verdict::AsTold : Verdict::Silent,
         forced ? evidence.coordinateField() : "texture.normalizedCoords",
         fmt::format("{}, like a position among {} texels, but {}: 1 is already the far edge, and {} decides the rest",
                     found->range(), found->size,
                     forced ? "a mipmapped array always takes normalized coordinates" : "coordinates are normalized",
                     keyOf(effectiveAddressMode(scenario, found->k))),
         fixes, [count = axes.size()](std::size_t k, double value) { return k < count && value > 1; }});
    return true;
}

bool checkLooksNormalized(const Evidence& evidence, const std::vector<AxisValues>& axes, Findings& findings) {
    const auto withinUnit = [](const AxisValues& a) { return a.lowest() >= 0 && a.highest() <= 1; };
    // A sweep from one texel's centre onward studies the filter; one that starts before it was meant for the whole
    // texture.
    const auto suspicious = [&](const AxisValues& a) {
        return withinUnit(a) && a.size >= 2 && a.values.size() >= 2 && !a.allWhole(1) &&
               (a.lowest() < 0.5 || a.size >= 16) && !(a.values.size() == 2 && a.allWhole(2));
    };
    const auto found = std::ranges::find_if(axes, suspicious);
    if (found == axes.end()) return false;
    const bool everyAxis = std::ranges::all_of(axes, withinUnit);
    // Beside axes in texels, a unit range is a mistake only if it is too short to be meant.
    if (!everyAxis && (found->size < 3 || found->highest() - found->lowest() < 0.5)) return false;
    std::vector<AxisValues> inUnits = axes;
    std::erase_if(inUnits, [&](const AxisValues& a) { return !everyAxis && !suspicious(a); });
    std::vector<Fix> fixes{{"Multiply the coordinates by the size", scaledBySize(evidence.readable, inUnits, false)}};
    if (everyAxis)
        fixes.insert(fixes.begin(), fixBy("Turn normalized coordinates on", evidence.readable,
                                          [](Scenario& s) { s.texture.normalizedCoords = true; }));
    findings.push_back(
        {"coords-look-normalized", Severity::Warning, Verdict::AsTold, "texture.normalizedCoords",
         fmt::format(
             "{}, like a normalized coordinate, but coordinates are in texels: every fetch stays at the first of {}",
             found->range(), found->size),
         fixes, everySample});
    return true;
}

struct Recentring {
    double scale;
    double shift;
    std::string_view habit;
};

std::optional<Recentring> edgeHabit(const AxisValues& axis, bool normalized) {
    const double n = axis.size;
    if (!normalized) return axis.allWhole(1) ? std::optional(Recentring{1, 0.5, "i"}) : std::nullopt;
    // A lone 0.5 means the middle of the texture, wherever that falls.
    if (axis.allWhole(n, 0.5) || (axis.values.size() == 1 && axis.lowest() == 0.5)) return std::nullopt;
    const bool cornerToCorner = n > 1 && axis.allWhole(n - 1) && axis.lowest() >= 0 && axis.highest() <= 1 + 1e-6;
    if (cornerToCorner && (isWhole(axis.highest()) || !axis.allWhole(n)))
        return Recentring{(n - 1) / n, 0.5 / n, "i / (N - 1)"};
    return axis.allWhole(n) ? std::optional(Recentring{1, 0.5 / n, "i / N"}) : std::nullopt;
}

void checkHalfTexel(const Evidence& evidence, const std::vector<AxisValues>& axes, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    if (scenario.texture.filterMode != FilterMode::Linear || scenario.fetch.function == Function::Tex2Dgather) return;
    const bool normalized = readsNormalized(scenario);
    // On a coarser mip level, the centres lie on level 0's edges.
    const std::size_t lod = argumentsOf(scenario.fetch.function).size() - 1;
    if (scenario.fetch.function >= Function::Tex1DLod &&
        std::ranges::any_of(evidence.coordinates.axis(lod), [](double v) { return v > 0; }))
        return;

    Scenario centred = scenario;
    std::vector<std::string> offenders;
    for (const AxisValues& axis : axes) {
        const auto habit = edgeHabit(axis, normalized);
        if (!habit) continue;
        centred = withArgumentMapped(std::move(centred), axis.k, habit->scale, habit->shift);
        const Scenario probe = withArgumentMapped(scenario, axis.k, habit->scale, habit->shift);
        // Integers cannot be filtered, which is a fault of its own; this one would follow as soon as they could.
        if (filtersIntegers(scenario) ? axis.size > 1 : evidence.changedBy(probe) > 0)
            offenders.push_back(fmt::format("{} = {}", axis.argument.name, habit->habit));
    }
    if (offenders.empty()) return;
    findings.push_back(
        {"half-texel-offset",
         Severity::Warning,
         Verdict::AsTold,
         evidence.coordinates.isList() ? "fetch.points" : "fetch.grid.offset",
         fmt::format("{} misses the texel centres, which lie at {}, so the linear filter mixes in a neighbour",
                     fmt::join(offenders, " and "), normalized ? "(i + 0.5) / N" : "i + 0.5"),
         {{"Sample at texel centres", centred},
          fixBy("Use the point filter", scenario, [](Scenario& s) { s.texture.filterMode = FilterMode::Point; })},
         everySample});
}

Scenario keptInside(Scenario scenario, const AxisValues& axis) {
    std::vector<Point> points = scenario.fetch.points.copy();
    for (Point& point : points) point[axis.k] = std::clamp(point[axis.k], 0.0, axis.size - 1);
    scenario.fetch.points = Shared<Point>(std::move(points));
    if (scenario.fetch.points.empty()) {
        FullGrid grid = fullGrid(scenario);
        grid.from[axis.k] = 0;
        grid.to[axis.k] = axis.size;
        grid.offset[axis.k] = 0.5;
        grid.count[axis.k] = std::min(grid.count[axis.k], static_cast<std::size_t>(axis.size));
        scenario.fetch.grid = {grid.from, grid.to, grid.count, grid.offset};
    }
    return scenario;
}

void checkIndex(const Evidence& evidence, const AxisValues& axis, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const bool layer = axis.argument.role == Role::Layer;
    if ((axis.lowest() >= 0 && axis.highest() < axis.size) || (layer && !scenario.resource.layered)) return;
    const AffectedArgument outside = [k = axis.k, size = axis.size](std::size_t which, double value) {
        return which == k && (value < 0 || value >= size);
    };
    const auto texelBytes = static_cast<double>(evidence.plan.format.bytes());
    std::vector<Fix> fixes;
    if (axis.lowest() >= 1 && axis.highest() == axis.size)
        fixes.push_back({"Count from 0", withArgumentMapped(scenario, axis.k, 1, -1)});
    if (!layer && axis.values.size() > 2 && axis.allWhole(1 / texelBytes))
        fixes.push_back({"Index by texel, not by byte", withArgumentMapped(scenario, axis.k, 1 / texelBytes, 0)});
    fixes.push_back(
        {fmt::format("Keep {} from 0 to {}", axis.argument.name, axis.size - 1), keptInside(scenario, axis)});
    if (!layer) fixes.push_back(moveToArray(scenario));
    findings.push_back(
        {layer ? "layer-out-of-range" : "index-out-of-range", Severity::Warning, Verdict::Silent,
         evidence.coordinateField(),
         fmt::format("{}, but the {} are 0 to {}. {}", axis.range(), layer ? "layers" : "texels", axis.size - 1,
                     layer ? "Any other layer, a negative one too, reads the last" : "Any other index returns 0"),
         fixes, outside});

    // Wrap is what a zeroed descriptor holds, so only the other modes were surely asked for.
    const AddressMode asked = scenario.texture.addressMode[0];
    const bool wanted = asked == AddressMode::Border ? scenario.texture.borderColor[0] != Real()
                                                     : asked != AddressMode::Wrap || scenario.texture.normalizedCoords;
    if (!layer && wanted) {
        findings.push_back(
            {"address-mode-ignored",
             Severity::Warning,
             Verdict::Silent,
             "texture.addressMode",
             fmt::format(
                 "tex1Dfetch has no address modes: an index outside 0 to {} returns 0 rather than what {} would give",
                 axis.size - 1, keyOf(asked)),
             {moveToArray(scenario)},
             outside});
    }
}

} // namespace

void checkCoordinates(const Evidence& evidence, Findings& findings) {
    if (!evidence.knowsCoordinates()) return;
    const std::vector<AxisValues> axes = axesOf(evidence, true);
    bool wrongUnits = false;
    if (evidence.userChoseRange()) {
        wrongUnits = readsNormalized(evidence.readable) ? checkNotNormalized(evidence, axes, findings)
                                                        : checkLooksNormalized(evidence, axes, findings);
        for (const AxisValues& axis : axesOf(evidence, false)) checkIndex(evidence, axis, findings);
    }
    // Texel coordinates read as normalized ones all fall on the texture's edge, which says nothing new.
    const bool fallOnTheEdge = wrongUnits && readsNormalized(evidence.readable);
    if (!fallOnTheEdge && (evidence.userChoseRange() || evidence.readable.fetch.grid != Grid{}))
        checkHalfTexel(evidence, axes, findings);
}

} // namespace texelscope
