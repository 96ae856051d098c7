#include "ui/widgets/panes.hpp"

#include <cmath>

namespace texelscope {
namespace {

/// Cuts a pane of `size` off one side of `rest`, and lets the user drag the gap. Returns the pane, and by how much to
/// grow it.
std::pair<ImRect, float> cutPane(const char* name, ImRect& rest, ImGuiDir side, float size) {
    const ImGuiAxis axis = side == ImGuiDir_Left || side == ImGuiDir_Right ? ImGuiAxis_X : ImGuiAxis_Y;
    const auto along = static_cast<std::size_t>(axis);
    const bool atStart = side == ImGuiDir_Left || side == ImGuiDir_Up;
    ImRect pane = rest;
    ImRect gap = rest;
    if (atStart) {
        gap.Min[along] = pane.Max[along] = std::floor(rest.Min[along] + size);
        gap.Max[along] = rest.Min[along] = gap.Min[along] + paneGap();
    } else {
        gap.Max[along] = pane.Min[along] = std::floor(rest.Max[along] - size);
        gap.Min[along] = rest.Max[along] = gap.Max[along] - paneGap();
    }
    const float dragged = name != nullptr ? splitter(name, gap, axis) : 0;
    return {pane, atStart ? dragged : -dragged};
}

} // namespace

float paneGap() { return std::round(em(0.3F)); }

float heightOfContent() {
    return std::ceil(ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y - ImGui::GetStyle().ItemSpacing.y + 1);
}

ImRect fixedPane(ImRect& rest, ImGuiDir side, float size) { return cutPane(nullptr, rest, side, size).first; }

ImRect sidePane(const char* name, ImRect& rest, ImGuiDir side, float& width, float most) {
    const float scale = ImGui::GetStyle().FontScaleDpi;
    const float size = std::min(std::max(width * scale, em(13)), most);
    const auto [pane, grown] = cutPane(name, rest, side, size);
    if (grown != 0) width = (size + grown) / scale;
    return pane;
}

ImRect sharePane(const char* name, ImRect& rest, ImGuiDir side, float& share) {
    const float whole = side == ImGuiDir_Left ? rest.GetWidth() - paneGap() : rest.GetHeight();
    share = std::clamp(share, 0.12F, 0.85F);
    const auto [pane, grown] = cutPane(name, rest, side, whole * share);
    share += grown / std::max(whole, 1.0F);
    return pane;
}

void drawPane(const char* name, const ImRect& area, const std::function<void()>& content, ImGuiWindowFlags flags) {
    beginPane(name, area, flags);
    content();
    ImGui::EndChild();
}

} // namespace texelscope
