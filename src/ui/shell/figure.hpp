#pragma once

#include <array>
#include <filesystem>

namespace texelscope {

/// A picture to be drawn apart from the window, with its legend and none of the controls.
struct Figure {
    bool isPlot = false; ///< otherwise, what the centre of the window shows
    std::array<int, 2> size{1600, 1000};
    std::filesystem::path path;
    bool isStage = false; ///< all that presenter mode would show beside a step's words
};

constexpr int smallestFigure = 320;
constexpr int largestFigure = 8192;

} // namespace texelscope
