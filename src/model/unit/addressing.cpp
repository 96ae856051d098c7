#include "model/unit/addressing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace texelscope {

namespace {

/// A coordinate that reads the same texels and is small enough for exact arithmetic in doubles.
double reduced(const Axis& axis, double coordinate) {
    constexpr double reach = 64;
    if (axis.mode == AddressMode::Wrap || axis.mode == AddressMode::Mirror) {
        if (std::isinf(coordinate)) return 0;
        return std::abs(coordinate) < reach ? coordinate : std::fmod(coordinate, 2);
    }
    const double limit = reach * (axis.normalized ? 1 : static_cast<double>(axis.size));
    return std::clamp(coordinate, -limit, limit);
}

} // namespace

double sanitized(double coordinate) {
    return std::abs(coordinate) >= std::numeric_limits<float>::min() ? coordinate : 0;
}

std::int64_t applyAddressMode(std::int64_t index, std::int64_t size, AddressMode mode) {
    if (index >= 0 && index < size) return index;
    if (mode == AddressMode::Border) return borderIndex;
    if (mode == AddressMode::Clamp) return index < 0 ? 0 : size - 1;
    const std::int64_t period = mode == AddressMode::Wrap ? size : 2 * size;
    const std::int64_t phase = (index % period + period) % period;
    return phase < size ? phase : period - 1 - phase;
}

AxisStep stepAlong(const Axis& axis, double coordinate, Precision precision) {
    const bool hardware = precision != Precision::Exact;
    AxisStep step{.scaled = reduced(axis, sanitized(coordinate))};
    if (axis.normalized) {
        const auto unit = static_cast<double>(1 << axis.fractionBits);
        if (precision == Precision::Hardware) step.scaled = std::floor(step.scaled * unit) / unit;
        step.scaled *= static_cast<double>(axis.size);
    }
    double lower = std::floor(step.scaled);
    if (axis.blends) {
        const double position =
            (hardware ? std::floor(step.scaled * fullWeight + 0.5) : step.scaled * fullWeight) - fullWeight / 2.0;
        lower = std::floor(position / fullWeight);
        step.fraction = position - lower * fullWeight;
    }
    step.first = static_cast<std::int64_t>(lower);
    step.index = {applyAddressMode(step.first, axis.size, axis.mode),
                  applyAddressMode(step.first + 1, axis.size, axis.mode)};
    // Clamping acts on the coordinate, which matters because a weight is rounded each time it is split.
    if (axis.mode == AddressMode::Clamp && step.index[0] == step.index[1]) step.fraction = 0;
    return step;
}

} // namespace texelscope
