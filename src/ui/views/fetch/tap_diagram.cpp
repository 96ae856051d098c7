#include "ui/views/fetch/tap_diagram.hpp"

#include "ui/widgets/handle.hpp"

namespace texelscope {

namespace {

/// The value and the weight stand one over the other where the cell is high enough, and else side by side.
void drawTapCell(const Sampler& sampler, const Tap& tap, std::size_t channel, const ImRect& area, std::size_t number) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const bool gathers = info(sampler.scenario().fetch.function).gathers;
    const auto share = static_cast<float>(gathers ? 0.5 : tap.weight / fullWeight);
    draw.AddRectFilled(area.Min, area.Max,
                       packed(ImLerp(palette().control, palette().accentFill, ImSaturate(2 * share))), em(0.15F));
    const FontScope mono(fonts().mono, 0.86F);
    const bool stacks = area.GetHeight() > 2 * ImGui::GetFontSize();
    const std::string weight = gathers ? "" : fmt::format("{}/256", tap.weight);
    const float room = area.GetWidth() - em(0.3F) - (stacks ? 0 : ImGui::CalcTextSize((weight + " ").c_str()).x);
    const std::string value = numberWithin(exactValue(sampler.codec(channel), sampler.stored(tap, channel)), room);
    const auto place = [&](const std::string& label, ImVec2 alignment, const ImVec4& colour) {
        const ImVec2 margin(em(0.15F), em(0.15F));
        const ImVec2 spare = area.GetSize() - margin * 2 - ImGui::CalcTextSize(label.c_str());
        draw.AddText(ImFloor(area.Min + margin + spare * alignment), packed(colour), label.c_str());
    };
    place(value, stacks ? ImVec2(0.5F, gathers ? 0.5F : 0) : ImVec2(0, 0.5F),
          tap.used ? palette().text : palette().dim);
    place(weight, stacks ? ImVec2(0.5F, 1) : ImVec2(1, 0.5F), tap.used ? palette().text : palette().dim);
    markArea(fmt::format("fetch.cell{}", number), area, fmt::format("{} {}", value, weight));
}

std::string quadTitle(const Sampler& sampler, const Tap& tap) {
    std::string title = sampler.levels().size() > 1 ? fmt::format("level {} ", tap.level) : "";
    if (sampler.geometry() == Geometry::Array3D)
        title += tap.texel[2] == borderIndex ? "border" : fmt::format("z {}", tap.texel[2]);
    return title;
}

/// Its corners stand for the texels' centres, and the dot for the coordinate.
void drawCentres(const ImRect& square, ImVec2 fraction) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const std::array corners{square.GetTL(), square.GetTR(), square.GetBR(), square.GetBL()};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        draw.AddLine(corners[i], corners[(i + 1) % corners.size()], packed(palette().dim));
        draw.AddCircleFilled(corners[i], em(0.12F), packed(palette().dim));
    }
    const ImVec2 place = ImLerp(square.Min, square.Max, fraction);
    draw.AddCircleFilled(place, em(0.24F), IM_COL32_BLACK);
    draw.AddCircleFilled(place, em(0.17F), pickedColour);
}

} // namespace

void drawTapDiagram(const Sampler& sampler, const Footprint& footprint, std::size_t channel) {
    constexpr std::size_t tapsInQuad = 4;
    ImGui::Dummy({0, em(0.1F)});
    const std::span taps = footprint.allTaps();
    const bool blends = sampler.axis(0, 0).blends && taps.size() % tapsInQuad == 0;
    const std::size_t perGroup = blends ? tapsInQuad : 1;
    const float pitch = std::round(em(blends && taps.size() > perGroup ? 1.35F : 2.2F));
    const float between = pitch + em(0.6F);
    const ImVec2 cell(std::floor(std::min((ImGui::GetContentRegionAvail().x - between) / 2, em(6.5F))), pitch - 2);
    for (std::size_t first = 0; first < taps.size(); first += perGroup) {
        if (!blends && !taps[first].used) continue;
        // A texture of one row reads that row twice, and the second gets no weight.
        const bool isRow =
            !blends || (sampler.levels()[0].size[1] == 1 && taps[first + 2].weight + taps[first + 3].weight == 0);
        if (const std::string title = quadTitle(sampler, taps[first]); !title.empty()) caption(title);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        ImGui::Dummy({2 * cell.x + between, isRow ? pitch : 2 * pitch});
        for (std::size_t i = 0; i < std::min<std::size_t>(perGroup, isRow ? 2 : tapsInQuad); ++i) {
            const ImVec2 at = corner + ImVec2(i % 2 == 0 ? 0 : cell.x + between, i < 2 ? 0 : pitch);
            drawTapCell(sampler, taps[first + i], channel, {at, at + cell}, first + i);
        }
        if (!blends) continue;
        const auto& steps = footprint.steps[taps[first].level - footprint.level.level];
        const ImVec2 start = corner + ImVec2(cell.x + em(0.3F), cell.y / 2);
        drawCentres({start, start + ImVec2(pitch, isRow ? 0 : pitch)},
                    ImVec2(static_cast<float>(steps[0].fraction), static_cast<float>(steps[1].fraction)) / fullWeight);
    }
}

} // namespace texelscope
