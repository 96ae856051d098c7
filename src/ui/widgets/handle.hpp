#pragma once

#include "ui/widgets/widgets.hpp"

namespace texelscope {

/// A labelled dot to drag, over an item that allows overlap. While it is held, returns how far the mouse has moved
/// from where it was pressed. `grabbed` is set in the frame of that press.
struct HandleDrag {
    ImVec2 moved;
    bool grabbed = false;
};
std::optional<HandleDrag> dragHandle(const char* label, ImVec2 centre);

/// A line that shows on any picture.
void drawContrastLine(ImVec2 from, ImVec2 to, ImU32 colour = IM_COL32_WHITE);

/// For what was picked: a fetch's place, and the handles.
constexpr ImU32 pickedColour = IM_COL32(255, 210, 80, 255);

} // namespace texelscope
