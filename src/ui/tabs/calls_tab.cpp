#include "ui/shell/panels.hpp"

namespace texelscope {

std::string_view originOf(const Evaluation& run) { return run.backend == Backend::Cuda ? "GPU" : "CPU model"; }

void drawTimings(const Evaluation& run) {
    if (run.timings.empty()) {
        paragraph(run.backend == Backend::Cuda ? "Nothing ran that could be timed."
                                               : "Times are measured, never modelled, so they need a GPU.",
                  palette().dim);
        return;
    }
    const double slowest = std::ranges::max(run.timings, {}, &Timing::milliseconds).milliseconds;
    for (const Timing& timing : run.timings) {
        const float start = ImGui::GetCursorPosX();
        ImGui::AlignTextToFramePadding();
        text(timing.method);
        ImGui::SameLine();
        ImGui::SetCursorPosX(start + em(4));
        ImGui::ProgressBar(static_cast<float>(timing.milliseconds / slowest), {em(5), 0}, "");
        ImGui::SameLine();
        text(fmt::format("{:.1f} \u00B5s, {} values", timing.milliseconds * 1000, timing.agrees ? "same" : "different"),
             timing.agrees ? palette().text : palette().warning);
        markItem("timing." + timing.method);
    }
    text(fmt::format("Median of 21 launches on {}", run.device.name), palette().dim);
}

void drawCallsTab(Workbench& bench) {
    if (!bench.results.latest()) return;
    const Evaluation& run = *bench.results.latest();
    if (run.backend == Backend::Model)
        paragraph(fmt::format("As the CPU model predicts them for {}. Times need a GPU.", run.device.name),
                  palette().dim);
    if (run.calls().empty() || !ImGui::BeginTable("calls", 4, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit))
        return;
    for (const char* title : {"Call", "Status", "Time"}) ImGui::TableSetupColumn(title);
    ImGui::TableSetupColumn("Arguments", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableHeadersRow();
    for (const Call& call : std::span(run.calls()).first(std::min<std::size_t>(run.calls().size(), 500))) {
        ImGui::TableNextColumn();
        text(call.name);
        markItem("call." + call.name, call.status);
        ImGui::TableNextColumn();
        text(call.status, call.failed() ? palette().error : palette().good);
        ImGui::TableNextColumn();
        text(call.milliseconds ? fmt::format("{:.3f} ms{}", *call.milliseconds, call.reused ? ", kept" : "") : "",
             palette().dim);
        if (call.reused) tooltip("Made for an earlier run. The data did not change, so it was not uploaded again.");
        ImGui::TableNextColumn();
        paragraph(call.arguments, palette().dim);
    }
    ImGui::EndTable();
}

} // namespace texelscope
