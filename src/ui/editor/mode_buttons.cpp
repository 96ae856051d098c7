#include "ui/editor/mode_buttons.hpp"

#include "model/unit/addressing.hpp"
#include "ui/render/picture.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope {

namespace {

constexpr std::int64_t pictureTexels = 4;

ImU32 texelColour(std::int64_t texel, float alpha = 1) {
    return packed(mapColour(ColourMap::Viridis, 0.25F + 0.75F * static_cast<float>(texel) / (pictureTexels - 1)),
                  alpha * ImGui::GetStyle().Alpha);
}

/// A rising ramp, with what lies on either side of it.
void drawAddressPicture(const ImRect& area, AddressMode mode) {
    const float width = area.GetWidth() / (3 * pictureTexels);
    for (std::int64_t i = -pictureTexels; i < 2 * pictureTexels; ++i) {
        const std::int64_t texel = applyAddressMode(i, pictureTexels, mode);
        const float left = area.Min.x + width * static_cast<float>(i + pictureTexels);
        const float height = std::max(area.GetHeight() * static_cast<float>(texel + 1) / pictureTexels, 1.0F);
        const ImU32 colour = i == texel ? texelColour(texel) : packed(palette().text, 0.45F * ImGui::GetStyle().Alpha);
        ImGui::GetWindowDrawList()->AddRectFilled({left, area.Max.y - height}, {left + width, area.Max.y}, colour);
    }
}

void drawFilterPicture(const ImRect& area, FilterMode mode) {
    const float width = area.GetWidth() / (pictureTexels - 1);
    for (std::int64_t i = 0; i + 1 < pictureTexels; ++i) {
        const ImVec2 corner = area.Min + ImVec2(width * static_cast<float>(i), 0);
        const bool blends = mode == FilterMode::Linear;
        const ImU32 left = texelColour(blends ? i : i * 3 / 2);
        const ImU32 right = blends ? texelColour(i + 1) : left;
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(corner, corner + ImVec2(width, area.GetHeight()), left,
                                                            right, right, left);
    }
}

bool modeButton(const std::string& name, const Choice& choice, std::string_view label, bool chosen, float width) {
    ImGui::PushID(name.c_str());
    ImGui::PushStyleColor(ImGuiCol_Button, chosen ? palette().accentFill : palette().control);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, chosen ? palette().accentFill : palette().controlHover);
    ImGui::PushStyleVarX(ImGuiStyleVar_ButtonTextAlign, 1);
    const bool pressed = ImGui::Button(fmt::format("{}##{}", label, choice.key).c_str(), {width, 0});
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    ImGui::PopID();
    markItem(fmt::format("{}={}", name, choice.key), chosen ? "chosen" : "");
    return pressed;
}

ImRect insideLastItem() {
    return {ImGui::GetItemRectMin() + ImVec2(em(0.3F), em(0.22F)),
            ImGui::GetItemRectMax() - ImVec2(em(0.3F), em(0.22F))};
}

} // namespace

void filterRow(const Form& form) {
    const Field& field = info(FieldId::TextureFilterMode);
    const FieldRow row(form, field);
    for (const FilterMode mode : {FilterMode::Point, FilterMode::Linear}) {
        if (mode != FilterMode::Point) ImGui::SameLine(0, 1);
        const Choice& choice = field.choices()[static_cast<std::size_t>(mode)];
        if (modeButton(std::string(field.key), choice, choice.key, form.workspace.scenario().texture.filterMode == mode,
                       (row.controlWidth() - 1) / 2))
            setField(form.workspace, field.id, {{static_cast<double>(mode)}});
        ImRect picture = insideLastItem();
        picture.Max.x -= buttonWidth("linear");
        if (picture.GetWidth() > em(0.6F)) drawFilterPicture(picture, mode);
    }
}

void addressRows(const Form& form) {
    const Field& field = info(FieldId::TextureAddressMode);
    const FieldRow row(form, field);
    const std::span modes = field.choices();
    const float width = std::floor((row.controlWidth() + 1) / static_cast<float>(modes.size())) - 1;
    std::vector<std::string_view> names;
    std::ranges::transform(modes, std::back_inserter(names), &Choice::key);
    ImGui::BeginGroup();
    columnHeadings(names, width, 1);
    const FieldValue before = field.get(form.workspace.scenario());
    for (std::size_t axis = 0; axis < before.numbers.size(); ++axis) {
        labelBesideBoxes(std::string(1, "xyz"[axis]));
        for (std::size_t mode = 0; mode < modes.size(); ++mode) {
            if (mode > 0) ImGui::SameLine(0, 1);
            if (modeButton(fmt::format("{}[{}]", field.key, axis), modes[mode], "",
                           before.numbers[axis] == static_cast<double>(mode), width)) {
                FieldValue value = before;
                std::ranges::fill(ImGui::GetIO().KeyShift ? std::span(value.numbers)
                                                          : std::span(value.numbers).subspan(axis, 1),
                                  static_cast<double>(mode));
                setField(form.workspace, field.id, value);
            }
            drawAddressPicture(insideLastItem(), static_cast<AddressMode>(mode));
        }
    }
    ImGui::EndGroup();
}

} // namespace texelscope
