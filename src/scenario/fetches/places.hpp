#pragma once

#include "scenario/fetches/coordinates.hpp"

namespace texelscope {

// Where in the data a fetch's arguments point as they are written, whether or not the function can read the resource.

/// How many arguments name a place: an index, or x, y, z and a layer. They come first. A direction names none.
std::size_t placeArguments(const Scenario& scenario);

/// Whether one argument runs through all the texels, row after row.
bool countsThrough(const Scenario& scenario);

/// How many texels lie along each such argument. The data is the same texels with the first running fastest.
Extent placeSize(const Scenario& scenario);

/// How many texels one unit of argument `k` spans.
double texelsPerUnit(const Scenario& scenario, std::size_t k);

/// Whether the fetches are the grid that the product chooses, with no end given.
bool hasAutomaticRange(const Scenario& scenario);

/// Whether someone chose this axis's address mode. Wrap is also what a zeroed descriptor holds.
bool statesAddressMode(const Texture& texture, std::size_t axis);

} // namespace texelscope
