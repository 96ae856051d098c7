#include "model/level_of_detail.hpp"

#include <algorithm>
#include <cmath>

namespace texelscope {

namespace {

/// With anisotropy, the blend between two levels is squeezed toward the middle so that more fetches read only one.
double squeezed(double fraction, int anisotropy) {
    if (anisotropy <= 1) return fraction;
    const auto ramp = [&](double slope, double start) {
        return std::clamp(std::floor((fraction - start) * slope), 0.0, 256.0);
    };
    if (anisotropy < 4) return ramp(1.5, 42);
    return anisotropy < 8 ? ramp(1.75, 54) : ramp(2, 64);
}

} // namespace

LevelChoice chooseLevel(const Texture& texture, std::size_t levels, std::optional<double> lod, Precision precision) {
    const bool hardware = precision == Precision::Hardware;
    const auto fixed = [&](double value) { return hardware ? std::trunc(value * fullWeight) : value * fullWeight; };
    const auto setting = [&](float value, double lowest) {
        return fixed(std::isnan(value) ? 15 : std::clamp<double>(value, lowest, 15));
    };
    double position = lod ? fixed(sanitized(*lod)) + setting(texture.mipmapLevelBias, -15) : 0;
    const bool blends = texture.mipmapFilterMode == FilterMode::Linear;
    if (blends && hardware && !texture.disableTrilinearOptimization && position > 0 && std::isfinite(position)) {
        const double fraction = std::fmod(position, fullWeight);
        position += squeezed(fraction, texture.maxAnisotropy) - fraction;
    }
    position =
        std::max(std::min(position, setting(texture.maxMipmapLevelClamp, 0)), setting(texture.minMipmapLevelClamp, 0));
    position = std::min(position, static_cast<double>(levels - 1) * fullWeight);
    if (!blends) return {static_cast<std::size_t>(std::lround(position / fullWeight))};
    return {static_cast<std::size_t>(position / fullWeight), std::fmod(position, fullWeight)};
}

} // namespace texelscope
