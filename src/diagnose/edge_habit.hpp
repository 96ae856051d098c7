#pragma once

#include "diagnose/axis_values.hpp"

namespace texelscope {

/// A way of naming texel i that lands beside its centre.
struct EdgeHabit {
    std::size_t k;
    std::string_view formula; ///< such as "i / N"
    double steps;             ///< i is the coordinate times this
    double texelsPerUnit;
    double block = 1; ///< how many texels each fetch stands for, where the texture is being reduced
};

/// The axes that seem to name texels in such a way. Those that sit between texels to average them are left out.
std::vector<EdgeHabit> edgeHabits(const Scenario& scenario, const Axes& axes);

/// Moves each fetch to the centre of the texel that it names, or of the block that starts there.
Scenario atCentres(Scenario scenario, std::span<const EdgeHabit> habits);

} // namespace texelscope
