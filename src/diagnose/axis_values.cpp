#include "diagnose/axis_values.hpp"

#include "diagnose/wording.hpp"
#include "scenario/fetches/places.hpp"

#include <cmath>

namespace texelscope {
namespace {

std::vector<AxisValues> axesWhere(const Scenario& scenario, const Coordinates& coordinates,
                                  bool (Argument::*wanted)() const) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    const Extent held = heldSize(scenario);
    const Grid& grid = scenario.fetch.grid;
    std::vector<AxisValues> axes;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (!(arguments[k].*wanted)()) continue;
        const auto size = static_cast<double>(arguments[k].role == Role::Layer ? layerCount(scenario) : held[k]);
        const double end = size / texelsPerUnit(scenario, k);
        std::vector<double> values = coordinates.axis(k);
        std::erase_if(values, [&](double v) {
            const bool pastAutomaticEnd = !coordinates.isList() && ((v < 0 && !grid.from) || (v >= end && !grid.to));
            return pastAutomaticEnd || !std::isfinite(v);
        });
        std::ranges::sort(values);
        values.erase(std::ranges::unique(values).begin(), values.end());
        if (!values.empty()) axes.push_back({k, arguments[k], size, std::move(values)});
    }
    return axes;
}

} // namespace

bool isWhole(double value) {
    constexpr double typedError = 1e-3;
    constexpr double floatError = 4e-7; // a few units in a float's last place
    return std::abs(value - std::round(value)) <= std::max(typedError, std::abs(value) * floatError);
}

std::optional<double> AxisValues::step() const {
    if (values.size() < 2) return std::nullopt;
    const double mean = (highest() - lowest()) / static_cast<double>(values.size() - 1);
    constexpr double slack = 0.02;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::abs(values[i] - lowest() - mean * static_cast<double>(i)) > slack * mean) return std::nullopt;
    }
    return mean;
}

std::string AxisValues::range() const {
    if (values.size() == 1) return fmt::format("{} is {}", argument.name, number(lowest()));
    return fmt::format("{} runs from {} to {}", argument.name, number(lowest()), number(highest()));
}

std::vector<AxisValues> spatialAxes(const Scenario& scenario, const Coordinates& coordinates) {
    return axesWhere(scenario, coordinates, &Argument::isSpatial);
}

std::vector<AxisValues> integerAxes(const Scenario& scenario, const Coordinates& coordinates) {
    return axesWhere(scenario, coordinates, &Argument::isInteger);
}

} // namespace texelscope
