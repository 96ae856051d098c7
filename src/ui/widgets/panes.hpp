#pragma once

#include "ui/widgets/widgets.hpp"

#include <functional>

namespace texelscope {

constexpr ImGuiWindowFlags unscrolled = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

float paneGap();
/// How high this pane need be for what has been drawn in it.
float heightOfContent();

// Each cuts a pane off one side of `rest`. Where it has a name, the user can drag the gap.
ImRect fixedPane(ImRect& rest, ImGuiDir side, float size);
/// Its width is remembered, unscaled, in `width`.
ImRect sidePane(const char* name, ImRect& rest, ImGuiDir side, float& width, float most);
ImRect sharePane(const char* name, ImRect& rest, ImGuiDir side, float& share);

void drawPane(const char* name, const ImRect& area, const std::function<void()>& content, ImGuiWindowFlags flags = 0);

} // namespace texelscope
