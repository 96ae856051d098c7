#include "diagnose/rules/rules.hpp"
#include "model/simd/sweep.hpp"
#include "scenario/edits/edits.hpp"

#include <cmath>

namespace texelscope {
namespace {

/// The most that each rounding moves a result, and the range of the results.
struct Losses {
    double weights = 0;
    double coordinate = 0;
    double result = 0;
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;

    [[nodiscard]] double magnitude() const { return std::max({highest, -lowest, 0.0}); }

    void include(const Losses& other) {
        weights = std::max(weights, other.weights);
        coordinate = std::max(coordinate, other.coordinate);
        result = std::max(result, other.result);
        lowest = std::min(lowest, other.lowest);
        highest = std::max(highest, other.highest);
    }
};

std::size_t longestSide(const Sampler& sampler) {
    return std::ranges::max(std::span(sampler.levels()[0].size).first(sampler.dimensions()));
}

/// Follows one fetch from exact interpolation to the hardware's result, a rounding at a time.
Losses lossesOf(const Sampler& sampler, const Point& point, const Words& result) {
    // On a shorter side, a coordinate's last bit is far less than a weight's, and only tips the weight's rounding.
    constexpr std::size_t sideWhereCoordinatesTell = 4096;
    const bool coarse = readsNormalized(sampler.scenario()) && longestSide(sampler) > sideWhereCoordinatesTell;
    const auto exact = sampler.exact(point);
    const auto located = sampler.exactTaps(sampler.footprint(point));
    const auto weighted = coarse ? sampler.exactTaps(sampler.footprint(point, Precision::WeightsOnly)) : located;
    Losses losses;
    for (std::size_t c = 0; c < componentsOf(sampler.scenario().fetch.type); ++c) {
        const double rounding = std::abs(located[c] - asFloat(result[c]));
        if (!std::isfinite(rounding + exact[c] + weighted[c])) continue;
        losses.include({std::abs(exact[c] - weighted[c]), std::abs(weighted[c] - located[c]),
                        sampler.format().type == ScalarType::Float32 ? 0 : rounding, exact[c], exact[c]});
    }
    return losses;
}

Finding coordinateNote(const Evidence& evidence, std::string message) {
    Finding note{FindingId::CoordinatePrecision, Severity::Note, Verdict::AsTold, FieldId::TextureNormalizedCoords,
                 std::move(message)};
    if (!hasMipLevels(evidence.readable) && !evidence.readable.resource.cubemap)
        note.fixes.push_back({"Use texel coordinates", withNormalization(evidence.readable, false)});
    return note;
}

void noteLosses(const Evidence& evidence, const Sampler& sampler, Findings& findings) {
    std::vector<Losses> each(evidence.picks().size());
    forEachFetch(each.size(), [&](std::size_t i) {
        each[i] = lossesOf(sampler, evidence.coordinates.at(evidence.picks()[i]), evidence.results()[i]);
    });
    Losses worst;
    for (const Losses& losses : each) worst.include(losses);
    constexpr double floatNoise = 1e-6;
    const double largest = std::max({worst.weights, worst.coordinate, worst.result});
    const auto matters = [&](double loss) { return loss > worst.magnitude() * floatNoise && 4 * loss >= largest; };
    const auto moves = [&](double loss) {
        return fmt::format("moves {} by up to {}, which is {} of the largest value", evidence.describePicks(),
                           number(loss, 3), percent(loss, std::max(worst.magnitude(), loss)));
    };
    // On a picture that is scaled to its own range, steps of this share of it can be seen.
    constexpr double visibleShare = 0.01;
    const auto hintFor = [&](double loss) {
        return loss > visibleShare * (worst.highest - worst.lowest) && worst.highest > worst.lowest ? Hint::VisibleLoss
                                                                                                    : Hint::None;
    };
    if (matters(worst.weights)) {
        findings.push_back({FindingId::WeightError, Severity::Note, Verdict::AsTold, FieldId::TextureFilterMode,
                            fmt::format("rounding the filter's weights {}. The weights have 8 bits, so there are only "
                                        "256 steps from one texel to the next. Where that is too coarse, fetch the "
                                        "texels with the point filter and blend them in the kernel",
                                        moves(worst.weights))});
        findings.back().hint = hintFor(worst.weights);
    }
    if (matters(worst.coordinate)) {
        findings.push_back(coordinateNote(
            evidence, fmt::format("rounding the normalized coordinates {}. The hardware keeps only 21 to 23 bits of "
                                  "one, too few to place a fetch exactly among {} texels. Use texel coordinates, or "
                                  "fetch the texels' centres with the point filter and blend them in the kernel",
                                  moves(worst.coordinate), longestSide(sampler))));
    }
    if (matters(worst.result)) {
        findings.push_back({FindingId::ResultRounding, Severity::Note, Verdict::AsTold, FieldId::ChannelBits,
                            fmt::format("rounding the result {}. The filter gives texels of this type a result of only "
                                        "16 bits, however exact the weights are. Store the texels as float32, or fetch "
                                        "them with the point filter and blend them in the kernel",
                                        moves(worst.result))});
        findings.back().hint = hintFor(worst.result);
    }
}

/// Under the point filter, i / N lies on the very edge of texel i, and any rounding down leaves it.
void noteSlippedTexels(const Evidence& evidence, const Sampler& sampler, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    if (!evidence.userChoseRange() || !readsNormalized(scenario) || hasMipLevels(scenario)) return;
    for (const AxisValues& axis : spatialAxes(scenario, evidence.coordinates)) {
        if (axis.values.size() < 2 || !axis.allOnEdges(axis.size)) continue;
        const auto slipped = std::ranges::count_if(axis.values, [&](double value) {
            return stepAlong(sampler.axis(0, axis.k), value).first == std::llround(value * axis.size) - 1;
        });
        if (slipped == 0) continue;
        const Scenario centred = withArgumentMapped(scenario, axis.k, 1, 0.5 / axis.size);
        findings.push_back({.id = FindingId::CoordinatePrecision,
                            .severity = Severity::Note,
                            .field = evidence.coordinateField(),
                            .message = fmt::format(
                                "{} of the {} values of {} read the texel before the one that they name. They are "
                                "i / N, on the very edge of texel i, and the hardware rounds a normalized coordinate "
                                "down. Fetch at (i + 0.5) / N",
                                slipped, axis.values.size(), axis.argument.name),
                            .fixes = {{"Sample at texel centres", centred}},
                            .meant = centred});
        return;
    }
}

} // namespace

void notePrecision(const Evidence& evidence, Findings& findings) {
    const Scenario& scenario = evidence.readable;
    const Sampler* sampler = evidence.sampler();
    if (sampler == nullptr || !evidence.knowsCoordinates() || spreadsFetches(scenario) ||
        info(scenario.fetch.function).gathers)
        return;
    if (scenario.texture.filterMode == FilterMode::Point) noteSlippedTexels(evidence, *sampler, findings);
    if (sampler->filters() && kindOf(scenario.fetch.type) == ChannelKind::Float &&
        resultKind(scenario) == ChannelKind::Float)
        noteLosses(evidence, *sampler, findings);
}

} // namespace texelscope
