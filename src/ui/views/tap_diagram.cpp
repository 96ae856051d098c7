#include "ui/views/tap_diagram.hpp"

#include "ui/widgets/handle.hpp"

namespace texelscope {

namespace {

struct DiagramCells {
    ImVec2 size;
    std::size_t channel = 0;
};

void drawTapCell(const Sampler& sampler, const Tap& tap, const DiagramCells& cells, ImVec2 corner, std::size_t number) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImRect area(corner, corner + cells.size - ImVec2(1, 1));
    const bool gathers = info(sampler.scenario().fetch.function).gathers;
    const auto share = static_cast<float>(gathers ? 0.5 : tap.weight / fullWeight);
    draw.AddRectFilled(area.Min, area.Max, packed(ImLerp(palette().control, palette().accentFill, ImSaturate(2 * share))));
    const FontScope mono(fonts().mono, 0.86F);
    const std::string value = numberWithin(exactValue(sampler.codec(cells.channel), sampler.stored(tap, cells.channel)), area.GetWidth() - 2);
    const std::string weight = gathers ? "" : fmt::format("{}/256", tap.weight);
    const auto line = [&](const std::string& label, float y, const ImVec4& colour) {
        draw.AddText(ImFloor(ImVec2(area.GetCenter().x - ImGui::CalcTextSize(label.c_str()).x / 2, y)), packed(colour), label.c_str());
    };
    line(value, area.Min.y + em(0.1F), tap.used ? palette().text : palette().dim);
    line(weight, area.Max.y - ImGui::GetFontSize() - em(0.1F), tap.used ? palette().text : palette().dim);
    markArea(fmt::format("fetch.cell{}", number), area, fmt::format("{} {}", value, weight));
}

std::string quadTitle(const Sampler& sampler, const Tap& tap) {
    std::string title = sampler.levels().size() > 1 ? fmt::format("level {} ", tap.level) : "";
    if (sampler.geometry() == Geometry::Array3D) title += tap.texel[2] == borderIndex ? "border" : fmt::format("z {}", tap.texel[2]);
    return title;
}

} // namespace

void drawTapDiagram(const Sampler& sampler, const Footprint& footprint, std::size_t channel) {
    constexpr std::size_t tapsInQuad = 4;
    const std::span taps = footprint.allTaps();
    const bool blends = sampler.axis(0, 0).blends && taps.size() % tapsInQuad == 0;
    const std::size_t perGroup = blends ? tapsInQuad : 1;
    const std::size_t columns = blends ? 2 : 1;
    const float gap = em(0.4F);
    const float perRow = taps.size() > perGroup ? 2 : 1;
    const float room = (ImGui::GetContentRegionAvail().x - gap * (perRow - 1)) / perRow / static_cast<float>(columns);
    const DiagramCells cells{ImFloor(ImVec2(std::min(room, em(5)), em(2.3F))), channel};
    for (std::size_t first = 0; first < taps.size(); first += perGroup) {
        // A texture of one row reads that row twice, and the second gets no weight.
        const bool isRow = sampler.levels()[0].size[1] == 1 && (!blends || taps[first + 2].weight + taps[first + 3].weight == 0);
        const std::size_t rows = isRow ? 1 : columns;
        if (first / perGroup % 2 == 1) ImGui::SameLine(0, gap);
        ImGui::BeginGroup();
        if (const std::string title = quadTitle(sampler, taps[first]); !title.empty()) caption(title);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::Dummy(cells.size * ImVec2(static_cast<float>(columns), static_cast<float>(rows)));
        for (std::size_t i = 0; i < columns * rows; ++i)
            drawTapCell(sampler, taps[first + i], cells, corner + cells.size * ImVec2(i % 2 == 0 ? 0 : 1, i < 2 ? 0 : 1), first + i);
        ImGui::EndGroup();
        if (!blends) continue;
        const auto& steps = footprint.steps[taps[first].level - footprint.level.level];
        const ImVec2 fraction = ImVec2(static_cast<float>(steps[0].fraction), isRow ? 0 : static_cast<float>(steps[1].fraction)) / fullWeight;
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        draw.AddRect(corner + cells.size / 2, corner + cells.size * ImVec2(1.5F, isRow ? 0.5F : 1.5F) + ImVec2(0, 1), packed(palette().dim, 0.35F));
        const ImVec2 place = corner + cells.size * (fraction + ImVec2(0.5F, 0.5F));
        draw.AddCircleFilled(place, em(0.22F), IM_COL32_BLACK);
        draw.AddCircleFilled(place, em(0.15F), pickedColour);
    }
}

} // namespace texelscope
