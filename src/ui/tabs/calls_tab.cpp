#include "ui/tabs/calls_tab.hpp"

#include "ui/widgets/widgets.hpp"

namespace texelscope {

void drawCallsTab(const Scene& scene) {
    if (!scene.latest) return;
    const Evaluation& run = *scene.latest;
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
