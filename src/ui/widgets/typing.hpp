#pragma once

#include "ui/widgets/theme.hpp"

namespace texelscope {

/// Call before the text box with this label. Dear ImGui's Escape would throw away all that was typed in it.
inline void keepTypingOnEscape(const char* label) {
    if (ImGui::GetActiveID() == ImGui::GetID(label) && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClearActiveID();
}

} // namespace texelscope
