#include "labs/shared/shared_lab.hpp"
#include "ui/labs/lab_widgets.hpp"

namespace texelscope {

namespace {

void drawValueRow(std::string_view title, const char* name, std::size_t count,
                  const std::function<std::string(std::size_t)>& valueAt) {
    text(title, palette().dim);
    const FontScope mono(fonts().mono, 0.92F);
    for (std::size_t i = 0; i < count; ++i) {
        const std::string value = valueAt(i);
        const float width = std::max(em(3), buttonWidth(value));
        if (i > 0) sameLineIfFits(width);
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
void drawAccessChart(const SharedLab& shared, std::span<const SharedAccess> accesses, int phase) {
    const auto [lowest, highest] = std::ranges::minmax(accesses, {}, &SharedAccess::index);
    const int first = std::min(lowest.index, 0);
    const int columns = std::max(highest.index, shared.arraySize - 1) - first + 1;
    const ImVec2 room = ImGui::GetContentRegionAvail() - ImVec2(em(2), em(2.6F));
    const ImVec2 cell(std::min(room.x / static_cast<float>(columns), em(2.2F)),
                      std::clamp(room.y / static_cast<float>(shared.threads), em(0.3F), em(1.4F)));
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(em(2), em());
    ImGui::Dummy({em(2) + cell.x * static_cast<float>(columns), em() + cell.y * static_cast<float>(shared.threads)});
    const auto at = [&](int index, int thread) {
        return corner + cell * ImVec2(static_cast<float>(index - first), static_cast<float>(thread));
    };
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const FontScope small(fonts().mono, 0.82F);
    const auto centred = [&](ImVec2 place, const std::string& label, const ImVec4& colour) {
        draw.AddText(ImFloor(place - ImGui::CalcTextSize(label.c_str()) / 2), packed(colour), label.c_str());
    };
    const auto every = [](float size, float needed) { return static_cast<int>(std::ceil(needed / size)); };

    draw.AddRectFilled(at(0, 0), at(shared.arraySize, shared.threads), packed(palette().canvas));
    for (int index = first; index < first + columns; ++index) {
        if (index % every(cell.x, em(1.4F)) == 0)
            centred(at(index, 0) + ImVec2(cell.x / 2, -em(0.5F)), std::to_string(index),
                    index >= 0 && index < shared.arraySize ? palette().dim : palette().error);
    }
    for (int thread = 0; thread < shared.threads; thread += every(cell.y, em(0.7F)))
        centred(at(first, thread) + ImVec2(-em(), cell.y / 2), fmt::format("t{}", thread), palette().dim);

    std::map<std::pair<int, int>, std::pair<std::string, Hazard>> cells;
    for (const SharedAccess& access : accesses) {
        if (access.phase != phase) continue;
        auto& [letters, hazard] = cells[{access.index, access.thread}];
        if (letters.find(access.write ? 'W' : 'R') == std::string::npos) letters += access.write ? 'W' : 'R';
        if (hazard == Hazard::None) hazard = hazardOf(access, accesses, shared.arraySize);
    }
    for (const auto& [place, content] : cells) {
        const auto& [letters, hazard] = content;
        const ImRect area(at(place.first, place.second), at(place.first + 1, place.second + 1) - ImVec2(1, 1));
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
    if (!result.values.empty()) {
        if (shared.pointers == PointerType::IntCast)
            drawValueRow("The ints 1, 2, 3 ... as the kernel reads them", "input", result.inputsAsRead.size(),
                         [&](std::size_t i) { return fmt::format("{:.2g}", result.inputsAsRead[i]); });
        drawValueRow(run.backend == Backend::Cuda ? "out, from the GPU" : "out, from the CPU model; ? is undefined",
                     "out", result.values.size(), [&](std::size_t i) { return labValue(result, i); });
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
        drawAccessChart(shared, result.accesses, std::min(pick.phase, last));
    }
    ImGui::EndTable();
}

} // namespace texelscope
