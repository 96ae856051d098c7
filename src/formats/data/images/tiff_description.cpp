#include "formats/data/images/tiff_description.hpp"

#include "base/text.hpp"
#include "formats/data/stated_spacing.hpp"

#include <fmt/format.h>

namespace texelscope {

std::string_view TiffDescription::valueAfter(std::string_view key) const {
    const std::size_t at = text_.find(key);
    if (at == std::string::npos) return {};
    const std::string_view rest = std::string_view(text_).substr(at + key.size());
    return trimmed(rest.substr(0, rest.find_first_of("\n\",}")));
}

std::size_t TiffDescription::countAfter(std::string_view key) const {
    constexpr double mostCounted = 1e9;
    const double count = parseNumber(valueAfter(key)).value_or(1);
    return count >= 1 ? static_cast<std::size_t>(std::min(count, mostCounted)) : 1;
}

Spacing TiffDescription::spacing(const TiffFile& tiff) const {
    const auto inOme = [&](char axis) {
        const std::string_view unit = valueAfter(fmt::format("PhysicalSize{}Unit=\"", axis));
        return StatedStep{parseNumber(valueAfter(fmt::format("PhysicalSize{}=\"", axis))), unit.empty() ? "um" : unit};
    };
    if (inOme('X').length) return spacingFrom({inOme('X'), inOme('Y'), inOme('Z')});

    const double across = tiff.tag<float>(TIFFTAG_XRESOLUTION, 1);
    const double down = tiff.tag<float>(TIFFTAG_YRESOLUTION, static_cast<float>(across));
    const std::string_view unit = valueAfter("\nunit=");
    std::optional<double> deep = parseNumber(valueAfter("\nspacing="));
    if (!deep) deep = parseNumber(valueAfter("\"spacing\":"));
    // ImageJ leaves a spacing of 1 out.
    if (!deep && !unit.empty() && countAfter("\nslices=") > 1) deep = 1;
    if (!deep || !(across > 0 && down > 0)) return spacingFromDensity(across, down);
    const auto unitAfter = [&](std::string_view key) { return valueAfter(key).empty() ? unit : valueAfter(key); };
    return spacingFrom({{{1 / across, unit}, {1 / down, unitAfter("\nyunit=")}, {deep, unitAfter("\nzunit=")}}});
}

} // namespace texelscope
