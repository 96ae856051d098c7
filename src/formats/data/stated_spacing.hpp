#pragma once

#include "scenario/values.hpp"

#include <optional>
#include <string_view>

namespace texelscope {

/// The distance between texels along one axis, as a file states it.
struct StatedStep {
    std::optional<double> length;
    std::string_view unit;
};

/// In the unit of the first axis that has a length. An axis that has none, or one that makes no sense, takes that
/// one's.
Spacing spacingFrom(const std::array<StatedStep, 3>& steps);

/// For a picture that states only how many pixels it has to a unit of width, and to one of height.
Spacing spacingFromDensity(double across, double down);

} // namespace texelscope
