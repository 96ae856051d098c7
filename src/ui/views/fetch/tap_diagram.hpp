#pragma once

#include "model/unit/sampler.hpp"

namespace texelscope {

/// The texels that a fetch reads, as they lie, each with its value and its weight. A dot marks the coordinate.
void drawTapDiagram(const Sampler& sampler, const Footprint& footprint, std::size_t channel);

} // namespace texelscope
