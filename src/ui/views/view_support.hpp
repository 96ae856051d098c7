#pragma once

#include "ui/views/scene.hpp"
#include "ui/widgets/handle.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

// What the source, result and comparison views share.

ValueRange rangeOf(const Statistics& statistics, const Display& display);

/// In the stored texels' own units.
ValueRange sourceRange(const Evaluation& run, const Display& display);

/// The result's range: the source's where the result lies within it, so that equal values get equal colours.
ValueRange resultRange(const Evaluation& run, const Display& display);

/// Whether a range that was chosen for the texels of one run may hide those of the next.
bool haveUnlikeValues(const Evaluation& before, const Evaluation& after, const Display& display);

/// A stored texel times this is what a fetch returns.
double sourceScale(const Evaluation& run);

/// Whether the result's columns and rows lie over the source's texels.
bool liesOverSource(const Evaluation& run);

/// Layers of a 1D array are drawn as the rows of one picture.
bool rowsAreLayers(const Scenario& scenario);

std::string sliceName(const Scenario& scenario, std::size_t slice);
std::string resultSliceName(const Evaluation& run, std::size_t slice);

/// The result's slices as tiles: the chosen one, or all of them.
std::vector<Tile> resultTiles(const Evaluation& run, const ViewState& view, ImVec2 area);
CanvasOptions resultCanvasOptions(const Evaluation& run, const ViewState& view, std::span<const Tile> tiles);
std::array<double, 4> sampleValues(const SampleImage& samples, std::size_t index);

void outlineCell(const Canvas& canvas, const Tile& tile, std::size_t column, std::size_t row,
                 ImU32 colour = pickedColour);

/// Lets the mouse hover and pin the tile's samples, and outlines the one in focus.
void pickSamples(const Scene& scene, const Canvas& canvas, const Tile& tile, std::size_t count);

/// A slider over `count` slices or levels, at the end of the current line; nothing where there is only one.
void scrubber(const char* name, std::size_t& index, std::size_t count, const std::string& label, float width);

/// The same in a view's heading. A figure has its label alone.
void sliceChooser(const Scene& scene, const char* name, std::size_t& index, std::size_t count, const std::string& label,
                  float width);

/// Dim text after the legend, if it fits.
void legendRemark(const std::string& remark);

void drawLegend(const ValueRange& range, const Display& display, std::size_t channels);
float legendHeight();

constexpr std::size_t mostTiles = 256;

} // namespace texelscope
