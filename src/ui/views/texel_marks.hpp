#pragma once

#include "model/unit/sampler.hpp"
#include "ui/views/canvas.hpp"

namespace texelscope {

/// Outlines the texels that a fetch reads in this tile, with their weights and the coordinate.
void drawFootprint(const Canvas& canvas, const Sampler& sampler, const Tile& tile, const Footprint& footprint);

/// `memory` must outlive the result.
Canvas::CellValues texelValuesIn(const Buffer& memory, TexelFormat format);

} // namespace texelscope
