#include "diagnose/rules/rules.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/edits/edits.hpp"

#include <cmath>
#include <fmt/ranges.h>
#include <tuple>

namespace texelscope {
namespace {

// These rules guess, from how far the coordinates run, which size the kernel takes the texture to have.

constexpr auto sideNames = std::to_array<std::string_view>({"width", "height", "depth"});

/// A stencil or a filter's taps reach this many texels past an edge.
constexpr double stencilReach = 3;

/// A kernel that takes a side to be longer runs over most of the difference.
constexpr double mostOfTheWay = 0.6;

/// Whether the last value names the last texel of a side this long.
bool endsAt(const AxisValues& axis, double side) { return axis.highest() >= side - 1 && axis.highest() < side; }

/// Whether `over` runs past its own side as if it had the longer one of `under`, and `under` stays within the shorter.
bool looksSwapped(const AxisValues& over, const AxisValues& under, bool isGrid) {
    const double overshoot = over.highest() - over.size;
    // What reaches before the start is a stencil, which reaches as far past the end.
    const double margin = std::ceil(std::max({-over.lowest(), -under.lowest(), 0.0}));
    if (over.size >= under.size || overshoot < margin || margin > stencilReach) return false;
    const bool overhangsAlike = over.lowest() < 0 && overshoot <= std::ceil(-over.lowest());
    if (overhangsAlike && under.highest() >= under.size - 1) return false;
    if (over.highest() >= under.size + margin || under.highest() >= over.size + margin) return false;
    if (endsAt(over, under.size + margin) && endsAt(under, over.size + margin)) return true;
    return (isGrid || (over.stepsByTexels() && under.stepsByTexels())) && over.values.size() > 1 &&
           overshoot > stencilReach && overshoot >= mostOfTheWay * (under.size - over.size) &&
           2 * under.highest() >= over.size;
}

Scenario withArgumentsSwapped(Scenario scenario, std::size_t a, std::size_t b) {
    if (!scenario.fetch.points.empty()) {
        std::vector<Point> points = scenario.fetch.points.copy();
        for (Point& point : points) std::swap(point[a], point[b]);
        scenario.fetch.points = Shared<Point>(std::move(points));
        return scenario;
    }
    FullGrid grid = fullGrid(scenario);
    for (Point* part : {&grid.from, &grid.to, &grid.offset}) std::swap((*part)[a], (*part)[b]);
    std::swap(grid.count[a], grid.count[b]);
    scenario.fetch.grid = {grid.from, grid.to, grid.count, grid.offset};
    return scenario;
}

std::vector<Fix> swapFixes(const Scenario& scenario, const AxisValues& a, const AxisValues& b) {
    std::vector<Fix> fixes{{fmt::format("Swap {} and {} in the fetch", a.argument.name, b.argument.name),
                            withArgumentsSwapped(scenario, a.k, b.k)}};
    Extent size = scenario.data.size;
    std::swap(size[a.k], size[b.k]);
    // A picture knows its own size, and blocks cannot be cut anew.
    const bool sizeIsKnown =
        isCompressed(scenario.data) || (!scenario.data.files.empty() && !scenario.data.stated.size);
    if (sizeIsKnown || size[a.k] == 0 || size[b.k] == 0) return fixes;
    fixes.insert(fixes.begin(), fixBy(fmt::format("Set the size to {}", describe(size)), scenario,
                                      [&](Scenario& s) { s.data = withLayout(s.data, {.size = size}); }));
    fixes.back().tradeOff = "This is right only if the size is: it reads other texels than swapping the size does.";
    return fixes;
}

bool checkSwapped(const Evidence& evidence, const AxisValues& a, const AxisValues& b, Findings& findings) {
    const bool isGrid = !evidence.coordinates.isList();
    if (!looksSwapped(a, b, isGrid) && !looksSwapped(b, a, isGrid)) return false;
    const AxisValues& over = a.size < b.size ? a : b;
    Finding finding{
        .id = FindingId::SizeAxesSwapped,
        .field = FieldId::DataSize,
        .message = fmt::format("{} and {}, but the {} is {} and the {} is {}. The fetches fit the texture only with "
                               "those two exchanged. CUDA wants the width first, where rows and columns put it last: "
                               "check the order in the size and in the fetch",
                               a.range(), b.range(), sideNames[a.k], number(a.size), sideNames[b.k], number(b.size)),
        .fixes = swapFixes(evidence.readable, a, b),
        .affects = [k = over.k, end = over.size](std::size_t which, double value) {
            return which == k && value >= end;
        }};
    finding.meant = finding.fixes[0].result;
    findings.push_back(std::move(finding));
    return true;
}

bool looksLikeScalars(const AxisValues& x, double channels, bool isGrid) {
    const double scalars = x.size * channels;
    if (channels == 1 || x.lowest() < 0 || x.highest() < x.size || x.highest() >= scalars) return false;
    if (!isGrid && !x.stepsByTexels()) return false;
    const bool stepsByChannels =
        x.values.size() > 2 && (x.allWhole(1 / channels) || x.allWhole(1 / channels, -0.5 / channels));
    if (stepsByChannels && x.highest() >= scalars - channels) return true;
    if (x.highest() - x.size < stencilReach && !endsAt(x, scalars)) return false;
    return stepsByChannels || (x.values.size() > 1 && x.highest() >= x.size + mostOfTheWay * (scalars - x.size));
}

/// Each x becomes the texel that holds its scalar, at the same place within it.
Scenario inTexels(Scenario scenario, const AxisValues& x, double channels) {
    if (scenario.fetch.points.empty()) {
        const bool firstsOfTexels = x.allWhole(1 / channels, -0.5 / channels);
        return withArgumentMapped(std::move(scenario), 0, 1 / channels, firstsOfTexels ? 0.5 - 0.5 / channels : 0);
    }
    std::vector<Point> points = scenario.fetch.points.copy();
    for (Point& point : points) point[0] = std::floor(point[0] / channels) + (point[0] - std::floor(point[0]));
    scenario.fetch.points = Shared<Point>(std::move(points));
    return scenario;
}

/// A kernel written for RGB still counts three to a pixel once the texels are padded to four.
std::size_t countedChannels(const AxisValues& x, std::size_t held) {
    constexpr double rgb = 3;
    const bool endsInLastPixel = x.highest() >= rgb * (x.size - 1) && x.highest() < rgb * x.size;
    return held == 4 && endsInLastPixel && !x.allWhole(0.25) && !x.allWhole(0.25, -0.125) ? 3 : held;
}

bool checkScalars(const Evidence& evidence, const AxisValues& x, Findings& findings) {
    const std::size_t channels = countedChannels(x, texelOf(evidence.readable).channels);
    if (!evidence.plan.storage.isPlain() ||
        !looksLikeScalars(x, static_cast<double>(channels), !evidence.coordinates.isList()))
        return false;
    const std::string_view name = x.argument.name;
    const Scenario divided = inTexels(evidence.readable, x, static_cast<double>(channels));
    findings.push_back(
        {.id = FindingId::CoordsCountScalars,
         .field = evidence.coordinateField(),
         .message = fmt::format("{0}, but a row has only {1} texels. It seems to count single values, {2} to a "
                                "texel, and one fetch returns a whole texel. Divide {3} by {2}",
                                x.range(), number(x.size), channels, name),
         .fixes = {{fmt::format("Divide {} by {}", name, channels), divided,
                    fmt::format("The value that you counted is component {} % {} of the result.", name, channels)}},
         .affects = [](std::size_t k, double value) { return k == 0 && value >= 1; },
         .meant = divided});
    return true;
}

/// Whether a normalized axis names each of its texels in turn, but is divided by `divisor`.
bool isDividedBy(const AxisValues& axis, double divisor) {
    constexpr std::size_t fewestToTell = 4;
    if (axis.values.size() < fewestToTell || static_cast<double>(axis.values.size()) != axis.size) return false;
    return (axis.allOnCentres(divisor) || axis.allOnEdges(divisor)) && axis.lowest() >= 0 &&
           axis.lowest() * divisor < 1 && std::round((axis.highest() - axis.lowest()) * divisor) == axis.size - 1;
}

bool checkDivisors(const Evidence& evidence, const AxisValues& a, const AxisValues& b, Findings& findings) {
    if (a.size == b.size) return false;
    Scenario mended = evidence.readable;
    std::vector<std::string> wrong;
    for (const auto& [axis, other] : {std::tie(a, b), std::tie(b, a)}) {
        if (isDividedBy(axis, axis.size)) continue;
        // An axis on any other scale makes this a zoom.
        if (!isDividedBy(axis, other.size)) return false;
        mended = withArgumentMapped(std::move(mended), axis.k, other.size / axis.size, 0);
        wrong.push_back(fmt::format("{}, as if it were divided by the {}, {}", axis.range(), sideNames[other.k],
                                    number(other.size)));
    }
    if (wrong.empty()) return false;
    findings.push_back({.id = FindingId::SizeAxesSwapped,
                        .field = evidence.coordinateField(),
                        .message = fmt::format("{}. So the fetches do not span the texture from 0 to 1. Divide {} by "
                                               "the {} and {} by the {}",
                                               fmt::join(wrong, ", and "), a.argument.name, sideNames[a.k],
                                               b.argument.name, sideNames[b.k]),
                        .fixes = {{"Divide each coordinate by its own side", mended}},
                        .affects = everySample,
                        .meant = mended});
    return true;
}

} // namespace

bool checkReach(const Evidence& evidence, const Axes& axes, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    if (axes.empty() || axes[0].k != 0) return false;
    const bool normalized = readsNormalized(scenario);
    if (scenario.fetch.function != evidence.scenario.fetch.function) return false;
    for (std::size_t a = 0; a < axes.size(); ++a) {
        for (std::size_t b = a + 1; b < axes.size(); ++b) {
            if ((normalized ? checkDivisors : checkSwapped)(evidence, axes[a], axes[b], findings)) return true;
        }
    }
    return !normalized && checkScalars(evidence, axes[0], findings);
}

} // namespace texelscope
