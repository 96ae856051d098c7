#include "ui/shell/status_bar.hpp"

#include "base/text.hpp"
#include "ui/program/program_view.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

namespace {

std::string pathText(const Workspace& workspace, const Evaluation& run) {
    if (!run.error.empty() && run.request.backend == BackendChoice::Cuda && run.backend == Backend::Model)
        return "No GPU, and the GPU was asked for";
    if (run.backend == Backend::Model)
        return fmt::format("CPU model of {}: {}", run.device.name, run.whyModel.empty() ? "as chosen" : run.whyModel);
    if (run.lab || !run.scenario().kernel.source.empty() || (!run.gpu && run.error.empty()))
        return fmt::format("{}, copied from a child process", run.device.name);
    if (workspace.runs.path() == DisplayPath::Interop)
        return fmt::format("{}, interop: OpenGL is on this GPU", run.device.name);
    if (!run.error.empty()) return run.device.name;
    const std::string& refused = workspace.runs.whyNoInterop();
    return fmt::format("{}, copied through the host: {}", run.device.name,
                       refused.empty() ? "as chosen" : "no interop (" + refused + ")");
}

void statusPart(const char* name, const std::string& content, const ImVec4& colour) {
    ImGui::SameLine(0, em());
    text(content, colour);
    markItem(name, content);
}

void drawRunStatus(const Workspace& workspace, const Evaluation& run) {
    const std::string path = pathText(workspace, run);
    text(path, run.backend == Backend::Cuda ? palette().good : palette().accent);
    markItem("status.path", path);
    if (workspace.runs.pending()) {
        statusPart("status.time", "Running; the views show the last run", palette().warning);
        return;
    }
    if (run.error.empty() && !run.lab)
        statusPart("status.time",
                   fmt::format("{} in {:.2f} ms", counted(run.outcome.statistics.samples, "sample"), run.milliseconds),
                   palette().dim);
    if (!run.agreement) return;
    const Agreement& agreement = *run.agreement;
    std::string verdict =
        fmt::format("model agrees on {}", counted(agreement.compared, run.lab ? "defined value" : "sample"));
    if (agreement.compared == 0) verdict = "model is only close here";
    if (!agreement.holds())
        verdict = agreement.sameCalls ? fmt::format("model differs on {} of {}",
                                                    agreement.compared - agreement.agreeing, agreement.compared)
                                      : "model predicts another error";
    statusPart("status.agreement", verdict, agreement.holds() ? palette().dim : palette().warning);
}

} // namespace

void drawStatusBar(Workspace& workspace) {
    const FontScope small(fonts().text, 0.9F);
    if (!workspace.scenarioIsInFront()) drawProgramStatus(workspace);
    else if (workspace.runs.latest()) drawRunStatus(workspace, *workspace.runs.latest());
    else text("Starting...", palette().dim);
    if (const std::optional<float> progress = workspace.tasks.progress()) {
        ImGui::SameLine(0, em());
        ImGui::ProgressBar(*progress, {em(9), em(0.9F)}, "");
        ImGui::SameLine();
        if (ImGui::SmallButton("Cancel##load")) workspace.tasks.cancel();
        markItem("Cancel##load");
    } else if (!workspace.dialogue.status.empty()) {
        statusPart("status.message", printable(workspace.dialogue.status), palette().text);
    }
}

} // namespace texelscope
