#pragma once

#include "diagnose/evidence.hpp"

#include <fmt/format.h>

namespace texelscope {

inline constexpr double halfTexel = 0.5;

/// To within what typing a coordinate, or holding it in a float, loses.
bool isWhole(double value);

/// The distinct finite values that one argument takes, in order.
struct AxisValues {
    std::size_t k;
    Argument argument;
    double size;
    std::vector<double> values;

    [[nodiscard]] double lowest() const { return values.front(); }
    [[nodiscard]] double highest() const { return values.back(); }
    [[nodiscard]] bool allWhole(double scale, double shift = 0) const {
        return std::ranges::all_of(values, [&](double v) { return isWhole(v * scale + shift); });
    }
    /// With `scale` the texels to a unit: all on texels' edges, or all on their centres.
    [[nodiscard]] bool allOnEdges(double scale = 1) const { return allWhole(scale); }
    [[nodiscard]] bool allOnCentres(double scale = 1) const { return allWhole(scale, 0.5); }
    [[nodiscard]] bool stepsByTexels() const { return allOnEdges() || allOnCentres(); }
    [[nodiscard]] bool withinUnit() const { return lowest() >= 0 && highest() <= 1; }
    /// The distance between neighbouring values, if it is even.
    [[nodiscard]] std::optional<double> step() const;
    /// "x runs from 0.5 to 7.5"
    [[nodiscard]] std::string range() const;
};

using Axes = std::vector<AxisValues>;

/// Among the fetch's arguments, for axes or for anything else that has a `k`.
template <class Axis> std::vector<std::size_t> positionsOf(const std::vector<Axis>& axes) {
    std::vector<std::size_t> positions(axes.size());
    std::ranges::transform(axes, positions.begin(), &Axis::k);
    return positions;
}

// These leave out what lies past the texture at an end of a grid that the product chose.

/// For x, y and z.
Axes spatialAxes(const Scenario& scenario, const Coordinates& coordinates);
/// For an index or a layer.
Axes integerAxes(const Scenario& scenario, const Coordinates& coordinates);

} // namespace texelscope
