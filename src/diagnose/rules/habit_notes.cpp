#include "diagnose/rules/rules.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/fetches/places.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

// Each of these is also done on purpose, so they are notes, and their fixes only offers.

/// In texels: less than this moves no weight.
constexpr double tooSmallToWeigh = 1.0 / 512;

/// An axis with its ends in texels.
struct Span {
    const AxisValues& axis;
    double unit;
    double first = axis.lowest() * unit;
    double last = axis.highest() * unit;

    [[nodiscard]] bool near(double a, double b) const {
        return std::abs(a - b) <= std::max(tooSmallToWeigh, axis.size * 1e-6);
    }
    [[nodiscard]] bool isCentred() const { return near(first + last, axis.size); }
    [[nodiscard]] bool reachesRim() const {
        return first < halfTexel - tooSmallToWeigh || last > axis.size - halfTexel + tooSmallToWeigh;
    }
};

Finding noteWithFix(FindingId id, FieldId field, std::string message, Fix fix, const Findings& findings) {
    Finding note{
        .id = id, .severity = Severity::Note, .field = field, .message = std::move(message), .meant = fix.result};
    note.fixes.push_back(std::move(fix));
    if (findFinding(findings, FindingId::HalfTexelOffset) != nullptr) note.cause = FindingId::HalfTexelOffset;
    return note;
}

/// 2 for a half, and so on; empty if the fetches cover no such part.
std::optional<int> partRead(const Span& span, bool isGrid) {
    constexpr std::size_t fewestListed = 4;
    if (span.axis.values.size() < (isGrid ? 2 : fewestListed) || span.first < 0 || span.first >= 1) return std::nullopt;
    for (const int parts : {2, 3, 4, 8}) {
        const double end = span.axis.size / parts;
        const double lastStep = std::max(span.axis.step().value_or(0) * span.unit, 1.0);
        if (end >= 2 && span.last < end + tooSmallToWeigh && span.last >= end - lastStep) return parts;
    }
    return std::nullopt;
}

void notePartRead(const Evidence& evidence, const std::vector<Span>& spans, Findings& findings) {
    for (const Span& span : spans) {
        const std::optional<int> parts = partRead(span, !evidence.coordinates.isList());
        if (!parts || span.axis.argument.role == Role::Layer) continue;
        findings.push_back(
            {FindingId::PartNeverRead, Severity::Note, Verdict::AsTold, evidence.coordinateField(),
             fmt::format(
                 "{}, so the fetches cover only the first 1/{} of the {} texels along that axis. Unless that is "
                 "meant, {}",
                 span.axis.range(), *parts, number(span.axis.size),
                 span.unit > 1 ? "the coordinate is divided by too much. Divide it by the number of texels"
                               : "the size and the kernel count different things, such as bytes, single channels or "
                                 "whole pixels. Make both count texels")});
        return;
    }
}

/// The step in texels, if the axis takes the whole texture to another size and starts as if it did not.
std::optional<double> shiftedScale(const Span& span) {
    constexpr double leastChange = 0.01;
    const double scale = span.axis.step().value_or(0) * span.unit;
    const auto count = static_cast<double>(span.axis.values.size());
    if (count < 3 || scale == 0 || std::abs(scale - 1) < leastChange) return std::nullopt;
    if (!span.near(span.first, halfTexel) && !span.near(span.first, 0)) return std::nullopt;
    if (std::abs(count * scale - span.axis.size) >= scale / 2 || span.isCentred()) return std::nullopt;
    // The exact ratio keeps a float's rounding out of the fix.
    return span.near(count * scale, span.axis.size) ? span.axis.size / count : scale;
}

/// Whoever weighs several taps, or centres the resize along one axis, has chosen where the other lies.
bool placesSamplesWithCare(const Span& span) {
    if (span.axis.values.size() < 3) return false;
    const std::optional<double> step = span.axis.step();
    return !step || (span.isCentred() && !span.near(*step * span.unit, 1));
}

void noteShiftedResize(const Evidence& evidence, const std::vector<Span>& spans, Findings& findings) {
    if (findFinding(findings, FindingId::HalfTexelOffset) != nullptr ||
        std::ranges::any_of(spans, placesSamplesWithCare))
        return;
    Scenario centred = evidence.readable;
    std::string message;
    for (const Span& span : spans) {
        const std::optional<double> scale = shiftedScale(span);
        if (!scale) continue;
        const double shift = *scale / 2 - span.first;
        centred = withArgumentMapped(std::move(centred), span.axis.k, 1, shift / span.unit);
        if (!message.empty()) continue;
        message = fmt::format("this looks like a resize that is shifted by {} texels along {}. In texels it fetches at "
                              "i * {}{}, but the centre of output pixel i lies at (i + 0.5) * {}. Add the half before "
                              "you scale",
                              number(std::abs(shift), 3), span.axis.argument.name, number(*scale, 4),
                              span.near(span.first, 0) ? "" : " + 0.5", number(*scale, 4));
    }
    if (message.empty() || evidence.changedBy(centred) == 0) return;
    findings.push_back(noteWithFix(FindingId::ResizeShifted, evidence.coordinateField(), std::move(message),
                                   {"Sample at (i + 0.5) * scale", centred}, findings));
}

void noteFlatEnds(const Evidence& evidence, const std::vector<Span>& spans, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const bool isTable = std::ranges::count_if(spans, [](const Span& s) { return s.axis.size > 1; }) == 1;
    Scenario inset = scenario;
    std::string message;
    for (const Span& span : spans) {
        const double n = span.axis.size;
        const AddressMode mode = effectiveAddressMode(scenario, span.axis.k);
        const bool wraps = mode == AddressMode::Wrap;
        const bool endToEnd = span.near(span.first, 0) && span.near(span.last, n);
        const bool intoBothEnds = isTable && readsNormalized(scenario) && span.axis.withinUnit() &&
                                  span.first < halfTexel - tooSmallToWeigh &&
                                  span.last > n - halfTexel + tooSmallToWeigh;
        // In an image, a fetch at every edge is an averaging filter.
        if (!isTable && span.axis.allOnEdges(span.unit) && static_cast<double>(span.axis.values.size()) == n + 1)
            continue;
        if (n < 2 || !(endToEnd || intoBothEnds) || mode == AddressMode::Border ||
            (wraps && statesAddressMode(scenario.texture, span.axis.k)))
            continue;
        inset = withArgumentMapped(std::move(inset), span.axis.k, (n - 1) / n, halfTexel / span.unit);
        if (!message.empty()) continue;
        message =
            fmt::format("{}, so {}. The first and last of the {} entries lie at their texels' centres, half a "
                        "texel in from the ends. To run from one to the other as u goes from 0 to 1, fetch at {}",
                        span.axis.range(),
                        wraps ? "at each end the last entry and the first are blended, as the address mode is wrap"
                              : "half a texel at each end is flat",
                        number(n), readsNormalized(scenario) ? "(u * (N - 1) + 0.5) / N" : "u * (N - 1) + 0.5");
    }
    if (message.empty() || evidence.changedBy(inset) == 0) return;
    findings.push_back(noteWithFix(FindingId::LookupEndsFlat, evidence.coordinateField(), std::move(message),
                                   {"Run from the first centre to the last", inset}, findings));
}

void noteFadingEdge(const Evidence& evidence, const std::vector<Span>& spans, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    Scenario clamped = scenario;
    std::vector<std::string_view> names;
    for (const Span& span : spans) {
        if (scenario.texture.addressMode[span.axis.k] != AddressMode::Border) continue;
        // Fetches past the edge show that the border is wanted.
        if (span.first < 0 || span.last > span.axis.size) return;
        if (!span.reachesRim()) continue;
        clamped.texture.addressMode[span.axis.k] = AddressMode::Clamp;
        names.push_back(span.axis.argument.name);
    }
    if (names.empty() || evidence.changedBy(clamped) == 0) return;
    findings.push_back(noteWithFix(
        FindingId::BorderBlendsEdge, FieldId::TextureAddressMode,
        fmt::format("the edge fades into the border colour, though {} never {} the texture. Within half a texel of the "
                    "edge, a linear filter blends in what lies beyond it. Use clamp to keep the edge's own value",
                    fmt::join(names, " and "), names.size() == 1 ? "leaves" : "leave"),
        {fmt::format("Clamp {}", fmt::join(names, " and ")), clamped}, findings));
}

} // namespace

void noteSamplingHabits(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const auto explained = [&](FindingId id) { return findFinding(findings, id) != nullptr; };
    constexpr std::array otherReadings{FindingId::CoordsLookNormalized, FindingId::CoordsNotNormalized,
                                       FindingId::SizeAxesSwapped, FindingId::CoordsCountScalars};
    if (!evidence.userChoseRange() || std::ranges::any_of(otherReadings, explained)) return;
    const FunctionInfo& function = info(scenario.fetch.function);
    const Axes axes = function.takesIndex() ? integerAxes(scenario, evidence.coordinates)
                                            : spatialAxes(scenario, evidence.coordinates);
    std::vector<Span> spans;
    for (const AxisValues& axis : axes) spans.push_back({axis, texelsPerUnit(scenario, axis.k)});
    // A texture over part of a buffer, or a copy that fills part of it, says that the part is meant.
    if (!scenario.resource.sizeInBytes && !scenario.upload.extent) notePartRead(evidence, spans, findings);
    if (scenario.texture.filterMode != FilterMode::Linear || function.gathers || function.takesIndex()) return;
    noteFadingEdge(evidence, spans, findings);
    if (function.choosesLevel() && hasMipLevels(scenario)) return;
    noteShiftedResize(evidence, spans, findings);
    noteFlatEnds(evidence, spans, findings);
}

} // namespace texelscope
