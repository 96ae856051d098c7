#pragma once

#include "ui/platform/toolkit.hpp"

#include <map>
#include <string>

namespace texelscope {

/// A named part of the last frame, with the text that it showed. Tests find their way around the window by these.
struct Landmark {
    ImRect area;
    std::string text;
};

using Landmarks = std::map<std::string, Landmark, std::less<>>;

const Landmarks& landmarks();
void forgetLandmarks();

/// Names the item that was just drawn.
void markItem(std::string name, std::string text = {});
void markArea(std::string name, const ImRect& area, std::string text = {});

} // namespace texelscope
