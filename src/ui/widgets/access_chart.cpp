#include "ui/widgets/access_chart.hpp"

#include <cmath>

namespace texelscope {

ThreadRange chooseThreads(int& firstThread, int threads) {
    constexpr int warp = 32;
    if (threads <= 2 * warp) return {0, threads};
    firstThread = std::min(firstThread, threads - warp);
    ImGui::AlignTextToFramePadding();
    text(fmt::format("Show {} of the {} threads, from", warp, threads));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(14));
    ImGui::SliderInt("##firstThread", &firstThread, 0, threads - warp, "thread %d", ImGuiSliderFlags_AlwaysClamp);
    markItem("shared.firstThread");
    return {firstThread, warp};
}

const ChartedAccess* drawAccessChart(const AccessChart& chart, int phase, ThreadRange shown) {
    // The whole array while all threads are shown, and otherwise the part that these ones use.
    constexpr int widestWhole = 128;
    const bool showsAll = shown.count == chart.threads;
    int first = showsAll ? 0 : std::numeric_limits<int>::max();
    int last = showsAll ? std::min(chart.arraySize, widestWhole) - 1 : std::numeric_limits<int>::min();
    for (const ChartedAccess& access : chart.accesses) {
        if (!shown.holds(access)) continue;
        first = std::min(first, access.index);
        last = std::max(last, access.index);
    }
    if (first > last) first = last = 0;
    const int columns = last - first + 1;
    const ImVec2 room = ImGui::GetContentRegionAvail() - ImVec2(em(2), em(2.6F));
    const ImVec2 cell(std::min(std::max(room.x, em(2)) / static_cast<float>(columns), em(2.2F)),
                      std::clamp(room.y / static_cast<float>(shown.count), em(0.3F), em(1.4F)));
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(em(2), em());
    ImGui::Dummy({em(2) + cell.x * static_cast<float>(columns), em() + cell.y * static_cast<float>(shown.count)});
    const auto at = [&](int index, int thread) {
        return corner + cell * ImVec2(static_cast<float>(index - first), static_cast<float>(thread - shown.first));
    };
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const FontScope small(fonts().mono, 0.82F);
    const auto centred = [&](ImVec2 place, const std::string& label, const ImVec4& colour) {
        draw.AddText(ImFloor(place - ImGui::CalcTextSize(label.c_str()) / 2), packed(colour), label.c_str());
    };
    const auto every = [](float size, float needed) { return static_cast<int>(std::ceil(needed / size)); };

    draw.AddRectFilled(at(std::max(first, 0), shown.first),
                       at(std::clamp(chart.arraySize, first, last + 1), shown.end()), packed(palette().canvas));
    const float labelWidth = em(last < 100 && first > -100 ? 1.4F : 2.8F);
    for (int index = first; index < first + columns; ++index) {
        if (index % every(cell.x, labelWidth) == 0)
            centred(at(index, shown.first) + ImVec2(cell.x / 2, -em(0.5F)), std::to_string(index),
                    index >= 0 && index < chart.arraySize ? palette().dim : palette().error);
    }
    for (int thread = shown.first; thread < shown.end(); thread += every(cell.y, em(0.7F)))
        centred(at(first, thread) + ImVec2(-em(), cell.y / 2), fmt::format("t{}", thread), palette().dim);

    std::map<std::pair<int, int>, std::pair<std::string, const ChartedAccess*>> cells;
    for (const ChartedAccess& access : chart.accesses) {
        if (access.phase != phase || !shown.holds(access)) continue;
        auto& [letters, worst] = cells[{access.index, access.thread}];
        if (letters.find(access.write ? 'W' : 'R') == std::string::npos) letters += access.write ? 'W' : 'R';
        if (worst == nullptr || worst->hazard == SharedHazard::None) worst = &access;
    }
    const ChartedAccess* hovered = nullptr;
    const bool hasLetters = cell.y >= em(0.68F) && cell.x >= em(1.3F);
    for (const auto& [place, content] : cells) {
        const auto& [letters, worst] = content;
        const SharedHazard hazard = worst->hazard;
        const ImVec2 start = at(place.first, place.second);
        const ImRect area(start, start + ImVec2(std::max(cell.x - 1, 2.0F), cell.y - 1));
        ImVec4 colour = hazard == SharedHazard::Race ? palette().warning : palette().error;
        if (hazard == SharedHazard::None) colour = palette().accent;
        const std::string label =
            hazard == SharedHazard::None ? letters : letters + (hazard == SharedHazard::Race ? "!" : "?");
        const bool isBareRead = !hasLetters && letters == "R";
        if (isBareRead) draw.AddRect(area.Min, area.Max, packed(colour));
        else draw.AddRectFilled(area.Min, area.Max, packed(colour, hasLetters ? 0.42F : 1));
        if (hasLetters) centred(area.GetCenter(), label, palette().text);
        markArea(fmt::format("shared.access.{}.{}", place.second, place.first), area, label);
        if (ImGui::IsWindowHovered() && area.Contains(ImGui::GetMousePos())) hovered = worst;
    }
    caption(hasLetters ? "R: read. W: write. Amber with !: a race. Red with ?: outside the array, or never written."
                       : "Hollow: read. Solid: write. Amber: a race. Red: outside the array, or never written.");
    return hovered;
}

} // namespace texelscope
