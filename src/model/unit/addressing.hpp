#pragma once

#include "scenario/tables/choices.hpp"

#include <array>
#include <cstddef>

namespace texelscope {

/// Weights and fractions are counted in 256ths.
constexpr int fullWeight = 256;

/// The index that stands for the border colour.
constexpr std::int64_t borderIndex = -1;

/// WeightsOnly rounds the weights as the hardware does, but keeps the whole coordinate, to tell the two losses apart.
enum class Precision : std::uint8_t { Hardware, WeightsOnly, Exact };

/// One axis of one mip level.
struct Axis {
    std::int64_t size = 1;
    AddressMode mode = AddressMode::Clamp; ///< the effective one
    bool normalized = false;
    bool blends = false;
    int fractionBits = 21; ///< what is kept of a normalized coordinate
};

/// What became of one coordinate.
struct AxisStep {
    double scaled = 0;                   ///< in texels
    std::int64_t first = 0;              ///< the lower texel, before addressing
    std::array<std::int64_t, 2> index{}; ///< the lower and the upper texel, after it
    double fraction = 0;                 ///< the upper texel's share; whole under hardware precision
};

std::int64_t applyAddressMode(std::int64_t index, std::int64_t size, AddressMode mode);
AxisStep stepAlong(const Axis& axis, double coordinate, Precision precision = Precision::Hardware);

/// NaN and denormals become 0 on their way into the texture unit.
double sanitized(double coordinate);

} // namespace texelscope
