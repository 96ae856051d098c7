#include "labs/shared/shared_lab.hpp"
#include "ui/labs/lab_widgets.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace texelscope {

namespace {

/// The threads that are on screen.
struct ThreadRange {
    int first;
    int count;

    [[nodiscard]] int end() const { return first + count; }
    [[nodiscard]] bool holds(const SharedAccess& access) const {
        return access.thread >= first && access.thread < end();
    }
};

ThreadRange chooseThreads(LabPick& pick, int threads) {
    constexpr int warp = 32;
    if (threads <= 2 * warp) return {0, threads};
    pick.firstThread = std::min(pick.firstThread, threads - warp);
    ImGui::AlignTextToFramePadding();
    text(fmt::format("Show {} of the {} threads, from", warp, threads));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(14));
    ImGui::SliderInt("##firstThread", &pick.firstThread, 0, threads - warp, "thread %d", ImGuiSliderFlags_AlwaysClamp);
    markItem("shared.firstThread");
    return {pick.firstThread, warp};
}

void drawValueRow(std::string_view title, const char* name, ThreadRange shown,
                  const std::function<std::string(std::size_t)>& valueAt) {
    text(title, palette().dim);
    const FontScope mono(fonts().mono, 0.92F);
    const auto first = static_cast<std::size_t>(shown.first);
    for (std::size_t i = first; std::cmp_less(i, shown.end()); ++i) {
        const std::string value = valueAt(i);
        const float width = std::max(em(3), buttonWidth(value));
        if (i > first) sameLineIfFits(width);
        labCell(fmt::format("shared.{}{}", name, i), value, {width, em(1.2F)},
                value == "?" ? palette().error : palette().control, value == "?" ? 0.3F : 1);
    }
}

void drawPhaseControl(LabPick& pick, int last) {
    std::vector<std::string_view> names{"from the start", "after barrier 1", "after barrier 2"};
    names.resize(static_cast<std::size_t>(last) + 1);
    auto phase = static_cast<std::size_t>(std::min(pick.phase, last));
    if (segmented("shared.phase", names, phase)) pick.phase = static_cast<int>(phase);
}

/// Threads down, addresses across, for the accesses between two barriers.
void drawAccessChart(const SharedLab& shared, std::span<const SharedAccess> accesses, int phase, ThreadRange shown) {
    // The whole array while all threads are shown, and otherwise the part that these ones use.
    constexpr int widestWhole = 128;
    int first = shown.first;
    int last = shown.count == shared.threads ? std::min(shared.arraySize, widestWhole) - 1 : shown.end() - 1;
    for (const SharedAccess& access : accesses) {
        if (!shown.holds(access)) continue;
        first = std::min(first, access.index);
        last = std::max(last, access.index);
    }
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
                       at(std::clamp(shared.arraySize, first, last + 1), shown.end()), packed(palette().canvas));
    const float labelWidth = em(last < 100 && first > -100 ? 1.4F : 2.8F);
    for (int index = first; index < first + columns; ++index) {
        if (index % every(cell.x, labelWidth) == 0)
            centred(at(index, 0) + ImVec2(cell.x / 2, -em(0.5F)), std::to_string(index),
                    index >= 0 && index < shared.arraySize ? palette().dim : palette().error);
    }
    for (int thread = shown.first; thread < shown.end(); thread += every(cell.y, em(0.7F)))
        centred(at(first, thread) + ImVec2(-em(), cell.y / 2), fmt::format("t{}", thread), palette().dim);

    std::map<std::pair<int, int>, std::pair<std::string, Hazard>> cells;
    const std::vector<Hazard> hazards = hazardsOf(accesses, shared.arraySize);
    for (std::size_t i = 0; i < accesses.size(); ++i) {
        const SharedAccess& access = accesses[i];
        if (access.phase != phase || !shown.holds(access)) continue;
        auto& [letters, hazard] = cells[{access.index, access.thread}];
        if (letters.find(access.write ? 'W' : 'R') == std::string::npos) letters += access.write ? 'W' : 'R';
        if (hazard == Hazard::None) hazard = hazards[i];
    }
    for (const auto& [place, content] : cells) {
        const auto& [letters, hazard] = content;
        const ImVec2 start = at(place.first, place.second);
        const ImRect area(start, start + ImVec2(std::max(cell.x - 1, 2.0F), cell.y - 1));
        ImVec4 colour = hazard == Hazard::Race ? palette().warning : palette().error;
        if (hazard == Hazard::None) colour = palette().accent;
        const std::string label = hazard == Hazard::None ? letters : letters + (hazard == Hazard::Race ? "!" : "?");
        draw.AddRectFilled(area.Min, area.Max, packed(colour, 0.42F));
        if (cell.y >= em(0.68F) && cell.x >= em(1.3F)) centred(area.GetCenter(), label, palette().text);
        markArea(fmt::format("shared.access.{}.{}", place.second, place.first), area, label);
    }
    caption("R: read. W: write. Amber with !: a race. Red with ?: outside the array, or never written.");
}

} // namespace

void drawSharedLab(const Evaluation& run, LabPick& pick) {
    const SharedLab& shared = run.scenario().shared;
    const LabResult& result = *run.lab;
    const ThreadRange shown = chooseThreads(pick, shared.threads);
    if (!result.values.empty()) {
        if (shared.pointers == PointerType::IntCast && !result.inputsAsRead.empty())
            drawValueRow("The ints 1, 2, 3 ... as the kernel reads them", "input", shown,
                         [&](std::size_t i) { return fmt::format("{:.2g}", result.inputsAsRead[i]); });
        drawValueRow(run.backend == Backend::Cuda ? "out, from the GPU" : "out, from the CPU model; ? is undefined",
                     "out", shown, [&](std::size_t i) { return labValue(result, i); });
    }
    if (!ImGui::BeginTable("halves", 2, ImGuiTableFlags_SizingStretchSame)) return;
    ImGui::TableNextColumn();
    {
        const FontScope mono(fonts().mono, 0.92F);
        paragraph(sharedLabSource(shared));
    }
    ImGui::TableNextColumn();
    if (result.accesses.empty()) {
        heading("The compiler says");
        const FontScope mono(fonts().mono, 0.92F);
        paragraph(result.compilerLog, palette().error);
        markItem("shared.log", result.compilerLog);
    } else {
        const int last = std::ranges::max(result.accesses, {}, &SharedAccess::phase).phase;
        drawPhaseControl(pick, last);
        drawAccessChart(shared, result.accesses, std::min(pick.phase, last), shown);
    }
    ImGui::EndTable();
}

} // namespace texelscope
