#include "ui/views/texel_marks.hpp"

#include "scenario/surface/surface_functions.hpp"
#include "ui/views/view_support.hpp"

#include <cmath>

namespace texelscope {

namespace {

/// Its label is left out where it would cover the last one, which stands at `lastLabel`.
void drawPin(ImVec2 tip, const std::string& label, std::optional<float>& lastLabel) {
    const ImVec2 left = tip + ImVec2(-em(0.32F), em(0.55F));
    const ImVec2 right = tip + ImVec2(em(0.32F), em(0.55F));
    ImGui::GetWindowDrawList()->AddTriangleFilled(tip, right, left, packed(palette().text));
    const FontScope mono(fonts().mono);
    if (lastLabel && std::abs(tip.x - *lastLabel) < ImGui::CalcTextSize(label.c_str()).x + em(0.6F)) return;
    drawTag({tip.x, left.y}, {0.5F, 0}, label);
    lastLabel = tip.x;
}

} // namespace

void drawFootprint(const Canvas& canvas, const Sampler& sampler, const Tile& tile, const Footprint& footprint) {
    const bool layersAsRows = rowsAreLayers(sampler.scenario());
    const std::size_t right = tile.axes[0];
    const std::size_t down = layersAsRows ? 2 : tile.axes[1];
    const bool rowsAreSlices = down == 2 && sampler.scenario().resource.layered;
    const auto isHere = [&](const Tap& tap) {
        return tap.used && tap.level == tile.level &&
               (layersAsRows || std::cmp_equal(tap.texel[tile.axes[2]], tile.slice));
    };
    std::map<std::array<std::int64_t, 2>, double> weights;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto rectOf = [&](std::int64_t x, std::int64_t y) {
        return canvas.cellRect(tile, static_cast<double>(x), static_cast<double>(y));
    };
    for (const Tap& tap : footprint.allTaps()) {
        if (!isHere(tap)) continue;
        const auto& at = tap.isBorder() ? tap.position : tap.texel;
        weights[{at[right], rowsAreSlices ? tap.texel[2] : at[down]}] += tap.weight;
        const ImRect asked = rectOf(tap.position[right], rowsAreSlices ? tap.texel[2] : tap.position[down]);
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
        if (rect.GetWidth() < em(2.2F) || !sampler.filters()) continue;
        if (sampler.levels()[0].size[1] == 1) {
            // A strip has room to mark the centre below the number, level with the coordinate.
            const ImVec2 centre(rect.GetCenter().x, ImLerp(rect.Min.y, rect.Max.y, 0.85F));
            draw.AddCircleFilled(centre, em(0.15F), IM_COL32_BLACK);
            draw.AddCircleFilled(centre, em(0.09F), IM_COL32_WHITE);
        }
        const bool below = cell[1] > weights.begin()->first[1];
        drawTag({rect.GetCenter().x, below ? rect.Max.y : rect.Min.y}, {0.5F, below ? 0.2F : 0.8F},
                fmt::format("{}{}", weight, rect.GetWidth() > em(3.6F) ? "/256" : ""), palette().accent);
    }
    if (weights.empty() || (sampler.isCube() && !std::cmp_equal(footprint.slice, tile.slice))) return;
    const auto& steps = footprint.steps[tile.level - footprint.level.level];
    const bool byIndex = info(sampler.scenario().fetch.function).takesIndex();
    double y =
        argumentsOf(sampler.scenario().fetch.function).size() > 1 && tile.cells[1] > 1 ? steps[down].scaled : 0.85;
    if (rowsAreSlices) y = static_cast<double>(footprint.slice) + (layersAsRows ? 0.85 : 0.5);
    for (const Footprint& probe : sampler.probesOf(footprint)) {
        const auto& moved = probe.steps[tile.level - footprint.level.level];
        const ImVec2 place = canvas.toScreen(tile.cellCorner(moved[0].scaled, tile.cells[1] > 1 ? moved[1].scaled : y));
        draw.AddCircleFilled(place, em(0.18F), IM_COL32_BLACK);
        draw.AddCircleFilled(place, em(0.11F), IM_COL32(255, 210, 80, 255));
    }
    const ImVec2 at = canvas.toScreen(tile.cellCorner(steps[right].scaled + (byIndex ? 0.5 : 0), y));
    draw.AddCircleFilled(at, em(0.27F), IM_COL32_BLACK);
    draw.AddCircleFilled(at, em(0.19F), IM_COL32(255, 210, 80, 255));
}

void drawListedPlaces(const Canvas& canvas, const Evaluation& run, const Tile& tile) {
    // So few that the texture shows between them.
    const auto mostDots =
        static_cast<std::size_t>(std::clamp(canvas.area().GetArea() / (em() * em()) * 2, 500.0F, 6000.0F));
    const Scenario& scenario = run.scenario();
    if (!run.coordinates->isList() || readsSurface(scenario) || !run.sampler) return;
    const Affine toTexels = argumentsToTexels(scenario);
    const Extent base = run.sampler->levels()[0].size;
    const bool isStack = info(info(scenario.fetch.function).geometry).hasSlices;
    const float radius = em(run.coordinates->size() > 500 ? 0.06F : 0.14F);
    std::size_t drawn = 0;
    std::optional<float> lastLabel;
    for (const std::size_t sample : run.coordinates->spread(mostDots)) {
        const Point point = run.coordinates->at(sample);
        Vector3 place = toTexels.at({point[0], point[1], point[2]});
        if (run.sampler->isCube()) {
            const Footprint read = run.sampler->footprint(point);
            place = {read.coordinate[0] * static_cast<double>(base[0]),
                     read.coordinate[1] * static_cast<double>(base[1]), static_cast<double>(read.slice)};
        }
        const bool inSlice =
            !isStack || rowsAreLayers(scenario) || std::floor(place[tile.axes[2]]) == static_cast<double>(tile.slice);
        if (!inSlice) continue;
        const double down = base[1] == 1 && !isStack ? 0.15 : place[tile.axes[1]];
        const double shrunk = std::ldexp(1, -static_cast<int>(tile.level));
        const ImVec2 at =
            canvas.toScreen(tile.cellCorner(place[tile.axes[0]] * shrunk, down * (base[1] == 1 ? 1 : shrunk)));
        ++drawn;
        if (base[1] == 1 && !isStack && run.coordinates->size() <= mostNumberedPlaces) {
            drawPin({at.x, std::min(canvas.toScreen(tile.to).y, canvas.area().Max.y - em(1.9F))}, shortNumber(point[0]),
                    lastLabel);
            markArea(fmt::format("source.pin{}", sample), {at, at});
            continue;
        }
        ImGui::GetWindowDrawList()->AddRectFilled(at - ImVec2(radius + 1, radius + 1),
                                                  at + ImVec2(radius + 1, radius + 1), IM_COL32(0, 0, 0, 140));
        ImGui::GetWindowDrawList()->AddRectFilled(at - ImVec2(radius, radius), at + ImVec2(radius, radius),
                                                  IM_COL32_WHITE);
    }
    markArea("source.points", canvas.area(), std::to_string(drawn));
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
