#include "ui/labs/lab_widgets.hpp"

namespace texelscope {

std::string labValue(const LabResult& result, std::size_t index) {
    return index < result.values.size() && result.isDefined(index) ? shortNumber(result.values[index]) : "?";
}

bool labCell(const std::string& name, const std::string& label, ImVec2 size, const ImVec4& colour, float strength,
             bool outlined) {
    const bool clicked = ImGui::InvisibleButton(name.c_str(), size);
    markItem(name, label);
    if (!ImGui::IsItemVisible()) return false;
    const ImRect area(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(area.Min, area.Max, packed(colour, strength), em(0.15F));
    if (outlined) draw.AddRect(area.Min, area.Max, packed(palette().text), em(0.15F), 0, em(0.1F));
    const ImVec2 extent = ImGui::CalcTextSize(label.c_str());
    if (extent.x <= size.x) draw.AddText(ImFloor(area.GetCenter() - extent / 2), packed(palette().text), label.c_str());
    return clicked;
}

} // namespace texelscope
