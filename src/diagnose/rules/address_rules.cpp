#include "diagnose/rules/rules.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/fetches/places.hpp"

namespace texelscope {
namespace {

// What fetches past the edge get, where that is not what was asked for.

Scenario keptInside(Scenario scenario, const AxisValues& axis) {
    std::vector<Point> points = scenario.fetch.points.copy();
    for (Point& point : points) point[axis.k] = std::clamp(point[axis.k], 0.0, axis.size - 1);
    scenario.fetch.points = Shared<Point>(std::move(points));
    if (scenario.fetch.points.empty()) {
        FullGrid grid = fullGrid(scenario);
        grid.from[axis.k] = std::clamp(axis.lowest(), 0.0, axis.size - 1);
        grid.to[axis.k] = std::clamp(axis.highest() + 1, 1.0, axis.size);
        grid.offset[axis.k] = 0.5;
        grid.count[axis.k] =
            std::min(grid.count[axis.k], static_cast<std::size_t>(grid.to[axis.k] - grid.from[axis.k]));
        scenario.fetch.grid = {grid.from, grid.to, grid.count, grid.offset};
    }
    return scenario;
}

/// Whether the descriptor asks for something else than the 0 that tex1Dfetch gives past the end.
bool asksForOtherThanZero(const Texture& texture) {
    if (texture.addressMode[0] == AddressMode::Border) return texture.borderColor[0] != Real();
    // Wrap does nothing without normalized coordinates, so there it is a leftover.
    return texture.addressMode[0] != AddressMode::Wrap || (statesAddressMode(texture, 0) && texture.normalizedCoords);
}

/// The likeliest first.
std::vector<Fix> indexFixes(const Evidence& evidence, const AxisValues& axis) {
    const Scenario& scenario = evidence.readable;
    const bool layer = axis.argument.role == Role::Layer;
    const auto texelBytes = static_cast<double>(evidence.plan.storage.texel.bytes());
    std::vector<Fix> fixes;
    if (axis.lowest() >= 1 && axis.highest() == axis.size && axis.values.size() > 1)
        fixes.push_back(
            {"Count from 0", withArgumentMapped(scenario, axis.k, 1, -1),
             "If each thread is meant to read its next neighbour, keep the last one from fetching instead."});
    if (!layer && axis.values.size() > 2 && axis.allWhole(1 / texelBytes) && axis.lowest() >= 0 &&
        axis.highest() < axis.size * texelBytes)
        fixes.push_back({"Index by texel, not by byte", withArgumentMapped(scenario, axis.k, 1 / texelBytes, 0)});
    const bool modeDecides = !layer && asksForOtherThanZero(scenario.texture);
    if (modeDecides && scenario.texture.addressMode[0] != AddressMode::Clamp) fixes.push_back(moveToArray(scenario));
    fixes.push_back(
        {fmt::format("Keep {} from 0 to {}", axis.argument.name, number(axis.size - 1)), keptInside(scenario, axis),
         evidence.coordinates.isList()
             ? "A fetch that was outside then reads the nearest end. If it should not happen at all, guard it instead."
             : "Guard the fetch, so that the threads outside that range skip it."});
    if (!layer) fixes.push_back(moveToArray(scenario));
    return fixes;
}

void checkIndex(const Evidence& evidence, const AxisValues& axis, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const Texture& texture = scenario.texture;
    const bool layer = axis.argument.role == Role::Layer;
    if ((axis.lowest() >= 0 && axis.highest() < axis.size) || (layer && !scenario.resource.layered)) return;
    const bool padsWithZeros = texture.addressMode[0] == AddressMode::Border && !asksForOtherThanZero(texture);
    if (!layer && padsWithZeros) return;
    const AffectedArgument outside = [k = axis.k, size = axis.size](std::size_t which, double value) {
        return which == k && (value < 0 || value >= size);
    };
    Finding finding{layer ? FindingId::LayerOutOfRange : FindingId::IndexOutOfRange,
                    Severity::Warning,
                    Verdict::Silent,
                    evidence.coordinateField(),
                    fmt::format("{}, but the {} are 0 to {}. {}. Check how the kernel computes it", axis.range(),
                                layer ? "layers" : "texels", number(axis.size - 1),
                                layer ? "Any other layer, a negative one too, reads the last, with no error"
                                      : "Any other index returns 0, with no error"),
                    indexFixes(evidence, axis),
                    outside};
    finding.meant = finding.fixes[0].result;
    finding.axes = {axis.k};
    const Finding* scalars = findFinding(findings, FindingId::CoordsCountScalars);
    const bool explained = scalars != nullptr;
    if (explained) {
        finding.cause = scalars->id;
        finding.fixes.clear();
    }
    findings.push_back(std::move(finding));
    if (layer || explained || !asksForOtherThanZero(texture)) return;
    findings.push_back({FindingId::AddressModeIgnored,
                        Severity::Warning,
                        Verdict::Silent,
                        FieldId::TextureAddressMode,
                        fmt::format("an index outside 0 to {} returns 0, and not what {} would give. tex1Dfetch has no "
                                    "address modes. To have one, copy the data to an array and read it with tex1D",
                                    number(axis.size - 1), keyOf(texture.addressMode[0])),
                        {moveToArray(scenario)},
                        outside,
                        FindingId::IndexOutOfRange});
}

/// The fetches that the axis's mode has a say in. Wrap also has one where a linear filter looks over the edge.
AffectedArgument reachesPastEdge(const Evidence& evidence, const AxisValues& axis) {
    constexpr double tooSmallToWeigh = 1.0 / 512;
    const Scenario& scenario = evidence.readable;
    const double unit = texelsPerUnit(scenario, axis.k);
    // Fetches at every texel's edge are a mistake of their own.
    const bool blends = scenario.texture.filterMode == FilterMode::Linear && !info(scenario.fetch.function).gathers &&
                        scenario.texture.addressMode[axis.k] == AddressMode::Wrap && !axis.allOnEdges(unit);
    const double rim = blends ? halfTexel - tooSmallToWeigh : 0;
    return [k = axis.k, low = rim / unit, high = (axis.size - rim) / unit](std::size_t which, double value) {
        return which == k && (value < low || value >= high);
    };
}

/// Of a long list, the usual picks may hold none of the few fetches at its edges.
bool modeWouldTell(const Evidence& evidence, const AffectedArgument& reaches) {
    if (evidence.picks().size() == evidence.coordinates.size() || !evidence.coordinates.isList())
        return evidence.changedBy(withNormalization(evidence.readable, true), reaches) > 0;
    std::vector<Point> points = evidence.readable.fetch.points.copy();
    std::erase_if(points, [&](const Point& point) { return !affectsAnyArgument(reaches, point); });
    if (points.empty()) return false;
    Scenario atEdges = evidence.readable;
    atEdges.fetch.points = Shared<Point>(std::move(points));
    return Evidence(atEdges, evidence.device).changedBy(withNormalization(atEdges, true)) > 0;
}

} // namespace

void checkIndexes(const Evidence& evidence, const Axes& axes, Findings& findings) {
    for (const AxisValues& axis : axes) {
        // Under the wrong function, the index is only the product's reading of another argument.
        if (info(evidence.scenario.fetch.function).takes(axis.argument.role)) checkIndex(evidence, axis, findings);
    }
}

void checkAddressModes(const Evidence& evidence, const Axes& axes, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    if (scenario.texture.normalizedCoords) return;
    Scenario clamped = scenario;
    Axes atFault;
    std::array<AffectedArgument, maxArguments> reaches;
    for (const AxisValues& axis : axes) {
        const std::size_t k = axis.k;
        if (!statesAddressMode(scenario.texture, k) ||
            effectiveAddressMode(scenario, k) == scenario.texture.addressMode[k])
            continue;
        clamped.texture.addressMode[k] = AddressMode::Clamp;
        reaches[k] = reachesPastEdge(evidence, axis);
        if (modeWouldTell(evidence, reaches[k])) atFault.push_back(axis);
    }
    if (atFault.empty()) return;
    const AxisValues& first = atFault[0];
    const double end = readsNormalized(scenario) ? 1 : first.size;
    const auto isOutside = [&](double value) { return value < 0 || value >= end; };
    std::string fetches = fmt::format("{}, and within half a texel of an edge the filter", first.range());
    if (isOutside(first.lowest()) || isOutside(first.highest()))
        fetches = fmt::format("{}, and outside 0 to {} it", first.range(), number(end));
    else if (std::ranges::any_of(evidence.coordinates.axis(first.k), isOutside))
        fetches = fmt::format("a fetch with {} outside 0 to {}", first.argument.name, number(end));
    findings.push_back(
        {.id = FindingId::AddressModeIgnored,
         .verdict = Verdict::Silent,
         .field = FieldId::TextureAddressMode,
         .message = fmt::format("{} gets the edge texel. CUDA can {} only when normalizedCoords is set, so here that "
                                "mode acts as clamp. Normalize the coordinates, or ask for clamp if the edge texel is "
                                "what you want",
                                fetches, keyOf(scenario.texture.addressMode[first.k])),
         .fixes = {{"Normalize the coordinates", withNormalization(scenario, true)}, {"Ask for clamp", clamped}},
         .affects = [reaches](std::size_t k, double value) { return reaches.at(k) && reaches.at(k)(k, value); },
         .axes = positionsOf(atFault)});
}

} // namespace texelscope
