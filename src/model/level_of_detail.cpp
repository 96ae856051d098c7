#include "model/level_of_detail.hpp"

#include <algorithm>
#include <cmath>

namespace texelscope {

namespace {

/// With anisotropy, the blend between two levels is squeezed toward the middle so that more fetches read only one.
double squeezed(double fraction, int anisotropy) {
    if (anisotropy <= 1) return fraction;
    return std::clamp(anisotropy < 4 ? std::floor((fraction - 43) * 1.5) : (fraction - 64) * 2, 0.0, 256.0);
}

} // namespace

LevelChoice chooseLevel(const Texture& texture, std::size_t levels, std::optional<double> lod, Precision precision) {
    const bool hardware = precision == Precision::Hardware;
    const auto fixed = [&](double value) { return hardware ? std::trunc(value * fullWeight) : value * fullWeight; };
    const auto setting = [&](float value, double lowest) { return fixed(std::isnan(value) ? 15 : std::clamp<double>(value, lowest, 15)); };
    double position = lod ? fixed(sanitized(*lod)) + setting(texture.mipmapLevelBias, -15) : 0;
    position = std::max(std::min(position, setting(texture.maxMipmapLevelClamp, 0)), setting(texture.minMipmapLevelClamp, 0));
    position = std::min(position, static_cast<double>(levels - 1) * fullWeight);
    if (texture.mipmapFilterMode == FilterMode::Point) return {static_cast<std::size_t>(position / fullWeight + 0.5)};

    const auto level = static_cast<std::size_t>(position / fullWeight);
    double fraction = std::fmod(position, fullWeight);
    if (hardware && !texture.disableTrilinearOptimization) fraction = squeezed(fraction, texture.maxAnisotropy);
    return fraction == fullWeight ? LevelChoice{level + 1} : LevelChoice{level, fraction};
}

} // namespace texelscope
