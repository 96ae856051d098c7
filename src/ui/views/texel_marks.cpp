#include "ui/views/texel_marks.hpp"

#include "ui/views/view_support.hpp"

namespace texelscope {

void drawFootprint(const Canvas& canvas, const Sampler& sampler, const Tile& tile, const Footprint& footprint) {
    const bool layersAsRows = rowsAreLayers(sampler.scenario());
    const auto isHere = [&](const Tap& tap) {
        return tap.used && tap.level == tile.level && (layersAsRows || std::cmp_equal(tap.texel[2], tile.slice));
    };
    std::map<std::array<std::int64_t, 2>, double> weights;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto rectOf = [&](std::int64_t x, std::int64_t y) {
        return canvas.cellRect(tile, static_cast<double>(x), static_cast<double>(y));
    };
    for (const Tap& tap : footprint.allTaps()) {
        if (!isHere(tap)) continue;
        const auto& at = tap.isBorder() ? tap.position : tap.texel;
        weights[{at[0], layersAsRows ? tap.texel[2] : at[1]}] += tap.weight;
        const ImRect asked = rectOf(tap.position[0], layersAsRows ? tap.texel[2] : tap.position[1]);
        if (tile.cells[1] > 1 && !sampler.isCube()) draw.AddRect(asked.Min, asked.Max, IM_COL32(255, 255, 255, 110));
    }
    const FontScope small(fonts().mono, 0.82F);
    for (const auto& [cell, weight] : weights) {
        const ImRect rect = rectOf(cell[0], cell[1]);
        draw.AddRect(rect.Min, rect.Max, IM_COL32_BLACK, 0, 0, em(0.2F));
        draw.AddRect(rect.Min, rect.Max, IM_COL32_WHITE, 0, 0, em(0.09F));
    }
    for (const auto& [cell, weight] : weights) {
        const ImRect rect = rectOf(cell[0], cell[1]);
        if (rect.GetWidth() < em(1.5F) || !sampler.filters()) continue;
        // In a strip, the centre is marked below the number, level with the coordinate.
        const ImVec2 centre(rect.GetCenter().x, sampler.levels()[0].size[1] == 1 ? ImLerp(rect.Min.y, rect.Max.y, 0.85F)
                                                                                 : rect.GetCenter().y);
        draw.AddCircleFilled(centre, em(0.15F), IM_COL32_BLACK);
        draw.AddCircleFilled(centre, em(0.09F), IM_COL32_WHITE);
        const bool below = cell[1] > weights.begin()->first[1];
        drawTag({rect.GetCenter().x, below ? rect.Max.y : rect.Min.y}, {0.5F, below ? 0.2F : 0.8F},
                fmt::format("{}{}", weight, rect.GetWidth() > em(3.6F) ? "/256" : ""), palette().accent);
    }
    if (weights.empty() || (sampler.isCube() && !std::cmp_equal(footprint.slice, tile.slice))) return;
    const auto& steps = footprint.steps[tile.level - footprint.level.level];
    const bool byIndex = info(sampler.scenario().fetch.function).takesIndex();
    double y = argumentsOf(sampler.scenario().fetch.function).size() > 1 && tile.cells[1] > 1 ? steps[1].scaled : 0.85;
    if (layersAsRows) y = static_cast<double>(footprint.slice) + 0.85;
    for (const Footprint& probe : sampler.probesOf(footprint)) {
        const auto& moved = probe.steps[tile.level - footprint.level.level];
        const ImVec2 place = canvas.toScreen(tile.cellCorner(moved[0].scaled, tile.cells[1] > 1 ? moved[1].scaled : y));
        draw.AddCircleFilled(place, em(0.18F), IM_COL32_BLACK);
        draw.AddCircleFilled(place, em(0.11F), IM_COL32(255, 210, 80, 255));
    }
    const ImVec2 at = canvas.toScreen(tile.cellCorner(steps[0].scaled + (byIndex ? 0.5 : 0), y));
    draw.AddCircleFilled(at, em(0.27F), IM_COL32_BLACK);
    draw.AddCircleFilled(at, em(0.19F), IM_COL32(255, 210, 80, 255));
}

Canvas::CellValues texelValuesIn(const Buffer& memory, TexelFormat format) {
    return [&memory, format](std::size_t texel) {
        std::array<double, 4> values{};
        for (std::size_t c = 0; c < format.channels; ++c)
            values[c] = loadScalar(format.type, memory.data(), texel * format.channels + c);
        return values;
    };
}

} // namespace texelscope
