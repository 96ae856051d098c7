#pragma once

#include "model/unit/sampler.hpp"

namespace texelscope {

/// How the gradients, the bias and the clamps choose a mip level.
void drawLevelSteps(const Sampler& sampler, const Footprint& footprint);

/// The probes that an anisotropic fetch averages.
void drawProbes(const Sampler& sampler, const Footprint& middle, std::size_t component);

} // namespace texelscope
