#include "model/unit/level_of_detail.hpp"

#include <algorithm>
#include <cmath>

namespace texelscope {

namespace {

/// With anisotropy, the blend between two levels starts later and is steeper, so that more fetches read only one.
double blendSlope(const Texture& texture) {
    if (texture.maxAnisotropy <= 1 || texture.disableTrilinearOptimization) return 1;
    if (texture.maxAnisotropy < 4) return 1.5;
    return texture.maxAnisotropy < 8 ? 1.75 : 2;
}

} // namespace

LevelChoice chooseLevel(const Texture& texture, std::size_t levels, std::optional<double> lod, Precision precision) {
    const bool hardware = precision != Precision::Exact;
    const auto fixed = [&](double value) { return hardware ? std::trunc(value * fullWeight) : value * fullWeight; };
    const auto setting = [&](double value, double lowest) {
        return fixed(std::isnan(value) ? 15 : std::clamp(value, lowest, 15.0));
    };
    const double slope = hardware ? blendSlope(texture) : 1;
    double position = lod ? fixed(sanitized(*lod)) + setting(texture.mipmapLevelBias - (1 - 1 / slope) / 2, -15) : 0;
    if (slope > 1 && position > 0 && std::isfinite(position)) {
        const double fraction = std::fmod(position, fullWeight);
        position += std::min<double>(std::floor(fraction * slope), fullWeight) - fraction;
    }
    position =
        std::max(std::min(position, setting(texture.maxMipmapLevelClamp, 0)), setting(texture.minMipmapLevelClamp, 0));
    position = std::min(position, static_cast<double>(levels - 1) * fullWeight);
    if (texture.mipmapFilterMode == FilterMode::Point)
        return {static_cast<std::size_t>(std::lround(position / fullWeight))};
    return {static_cast<std::size_t>(position / fullWeight), std::fmod(position, fullWeight)};
}

} // namespace texelscope
