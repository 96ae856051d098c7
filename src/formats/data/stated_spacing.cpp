#include "formats/data/stated_spacing.hpp"

#include "base/text.hpp"
#include "scenario/data/data_source.hpp"

#include <cmath>
#include <fmt/format.h>

namespace texelscope {
namespace {

struct LengthUnit {
    double metres;
    std::string_view names;
};

std::optional<double> metresIn(std::string_view unit) {
    // The micro sign comes as itself, as a Greek mu, and escaped for ImageJ or for XML.
    constexpr auto units = std::to_array<LengthUnit>({
        {1, "m,meter,metre"},
        {0.0254, "in,inch"},
        {1e-2, "cm"},
        {1e-3, "mm"},
        {1e-6, "um,micron,microns,micrometer,\u00B5m,\u03BCm,\\u00b5m,&#181;m,&#xb5;m"},
        {1e-9, "nm"},
        {1e-10, "angstrom,\u00C5,\u212B"},
        {1e-12, "pm"},
    });
    const std::string wanted = lowerCase(unit);
    for (const LengthUnit& known : units) {
        if (std::ranges::count(split(known.names, ','), wanted) != 0) return known.metres;
    }
    return std::nullopt;
}

bool isUsableStep(double length) { return length >= leastSpacing && length <= 1 / leastSpacing; }

/// Files hold floats and fractions, whose last digits are noise.
double withSixDigits(double length) { return parseNumber(fmt::format("{:.6g}", length)).value_or(length); }

} // namespace

Spacing spacingFrom(const std::array<StatedStep, 3>& steps) {
    const auto first = std::ranges::find_if(
        steps, [](const StatedStep& step) { return step.length && isUsableStep(std::abs(*step.length)); });
    if (first == steps.end()) return evenSpacing;
    const std::optional<double> common = metresIn(first->unit);
    Spacing spacing{};
    std::ranges::transform(steps, spacing.begin(), [&](const StatedStep& step) {
        const std::optional<double> own = metresIn(step.unit);
        const double length = std::abs(step.length.value_or(0)) * (own && common ? *own / *common : 1);
        return withSixDigits(isUsableStep(length) ? length : std::abs(*first->length));
    });
    return spacing;
}

Spacing spacingFromDensity(double across, double down) {
    // Writers round the two densities of a square pixel differently.
    constexpr double roundingError = 0.005;
    const double height = across / down;
    return isUsableStep(height) && std::abs(height - 1) > roundingError ? Spacing{1, withSixDigits(height), 1}
                                                                        : evenSpacing;
}

} // namespace texelscope
