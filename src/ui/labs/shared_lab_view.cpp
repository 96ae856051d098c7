#include "labs/shared/shared_lab.hpp"
#include "ui/labs/lab_widgets.hpp"
#include "ui/widgets/access_chart.hpp"
#include "ui/widgets/syntax.hpp"

#include <algorithm>
#include <utility>

namespace texelscope {

namespace {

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

void drawLabChart(const SharedLab& shared, std::span<const SharedAccess> accesses, int phase, ThreadRange shown) {
    constexpr std::array asCharted{SharedHazard::None, SharedHazard::OutOfBounds, SharedHazard::Race,
                                   SharedHazard::Unwritten};
    const std::vector<Hazard> hazards = hazardsOf(accesses, shared.arraySize);
    AccessChart chart{shared.threads, shared.arraySize};
    for (std::size_t i = 0; i < accesses.size(); ++i) {
        const SharedAccess& access = accesses[i];
        chart.accesses.push_back(
            {access.thread, access.index, access.phase, access.write, asCharted[static_cast<std::size_t>(hazards[i])]});
    }
    drawAccessChart(chart, phase, shown);
}

} // namespace

void drawSharedLab(const Evaluation& run, LabPick& pick) {
    const SharedLab& shared = run.scenario().shared;
    const LabResult& result = *run.lab;
    const ThreadRange shown = chooseThreads(pick.firstThread, shared.threads);
    if (!result.values.empty()) {
        if (shared.pointers == PointerType::IntCast && !result.inputsAsRead.empty())
            drawValueRow("The ints 1, 2, 3 ... as the kernel reads them", "input", shown,
                         [&](std::size_t i) { return fmt::format("{:.2g}", result.inputsAsRead[i]); });
        drawValueRow(run.backend == Backend::Cuda ? "out, from the GPU" : "out, from the CPU model; ? is undefined",
                     "out", shown, [&](std::size_t i) { return labValue(result, i); });
    }
    const bool hasRoomForCode = ImGui::GetContentRegionAvail().x > em(38);
    if (!ImGui::BeginTable("halves", hasRoomForCode ? 2 : 1, ImGuiTableFlags_SizingStretchSame)) return;
    if (hasRoomForCode) {
        ImGui::TableNextColumn();
        const Magnifier small(0.85F);
        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 1);
        codeText(sharedLabSource(shared));
        ImGui::PopStyleVar();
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
        drawLabChart(shared, result.accesses, std::min(pick.phase, last), shown);
    }
    ImGui::EndTable();
}

} // namespace texelscope
