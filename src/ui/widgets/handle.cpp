#include "ui/widgets/handle.hpp"

namespace texelscope {

std::optional<HandleDrag> dragHandle(const char* label, ImVec2 centre) {
    const ImRect area(centre - ImVec2(em(0.55F), em(0.55F)), centre + ImVec2(em(0.55F), em(0.55F)));
    const ImGuiID id = ImGui::GetID(label);
    bool hovered = false;
    bool held = false;
    if (ImGui::ItemAdd(area, id, nullptr, ImGuiItemFlags_NoNav)) ImGui::ButtonBehavior(area, id, &hovered, &held);
    markArea(fmt::format("handle.{}", label), area);
    if (hovered || held) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float radius = em(hovered || held ? 0.42F : 0.34F);
    draw.AddCircleFilled(centre, radius + em(0.09F), IM_COL32_BLACK);
    draw.AddCircleFilled(centre, radius, held ? pickedColour : IM_COL32_WHITE);
    const FontScope small(fonts().text, 0.8F);
    drawTag(centre + ImVec2(0, em(0.55F)), {0.5F, 0}, label);
    if (!held) return std::nullopt;
    return HandleDrag{ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0), ImGui::IsItemActivated()};
}

void drawContrastLine(ImVec2 from, ImVec2 to, ImU32 colour) {
    ImGui::GetWindowDrawList()->AddLine(from, to, IM_COL32(0, 0, 0, 150), em(0.17F));
    ImGui::GetWindowDrawList()->AddLine(from, to, colour, em(0.07F));
}

} // namespace texelscope
