#pragma once

#include "ui/widgets/theme.hpp"

#include <string>

namespace texelscope {

/// Call before the text box with this label. Dear ImGui's Escape would throw away all that was typed in it.
inline void keepTypingOnEscape(const char* label) {
    if (ImGui::GetActiveID() == ImGui::GetID(label) && ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::ClearActiveID();
}

/// Likewise. Dear ImGui's own way would scroll to the box's corner, and is not always heard after a popup.
inline void giveKeyboardTo(const char* label) {
    if (ImGui::GetActiveID() == ImGui::GetID(label)) return;
    ImGui::ActivateItemByID(ImGui::GetID(label));
    ImGui::GetCurrentContext()->NavNextActivateFlags = ImGuiActivateFlags_PreferInput;
}

// Boxes for text that is the person's work, as opposed to a search. Each returns whether the text changed.

inline bool textLine(const char* label, const char* hint, std::string& value) {
    keepTypingOnEscape(label);
    return ImGui::InputTextWithHint(label, hint, &value);
}

inline bool textArea(const char* label, std::string& value, ImVec2 size, ImGuiInputTextFlags flags = 0) {
    keepTypingOnEscape(label);
    return ImGui::InputTextMultiline(label, &value, size, flags);
}

} // namespace texelscope
