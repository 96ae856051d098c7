#pragma once

#include "engine/engine.hpp"
#include "ui/views/canvas.hpp"

namespace texelscope {

/// Up to this many fetches along a strip are drawn as pins with their coordinates.
constexpr std::size_t mostNumberedPlaces = 12;

/// Outlines the texels that a fetch reads in this tile, with their weights and the coordinate.
void drawFootprint(const Canvas& canvas, const Sampler& sampler, const Tile& tile, const Footprint& footprint);

/// A dot where each of a list's fetches aims, or a spread of a long list's.
void drawListedPlaces(const Canvas& canvas, const Evaluation& run, const Tile& tile);

/// `memory` must outlive the result.
Canvas::CellValues texelValuesIn(const Buffer& memory, TexelFormat format);

} // namespace texelscope
