#include "ui/tabs/kernel_tab.hpp"

#include "codegen/own_kernel.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/files/opening.hpp"
#include "workspace/scenario/editing.hpp"

namespace texelscope {

namespace {

LineMarks errorMarks(const EvaluationPtr& run) {
    LineMarks marks;
    if (!run || !run->compilation) return marks;
    for (const CompilerMessage& message : run->compilation->messages)
        marks[static_cast<std::uint32_t>(message.line)].severity = message.error ? Severity::Error : Severity::Warning;
    return marks;
}

void drawKernelVerdict(const Evaluation& run) {
    if (run.compilation && !run.compilation->messages.empty()) {
        for (const CompilerMessage& message : run.compilation->messages) {
            paragraph(fmt::format("Line {}: {}", message.line, message.text),
                      message.error ? palette().error : palette().warning);
            markItem(fmt::format("kernel.line{}", message.line), message.text);
        }
        if (!run.compilation->succeeded) return;
    }
    paragraph(run.error.empty() ? "Compiled, and run in a child process." : capitalized(run.error),
              run.error.empty() ? palette().good : palette().warning);
    markItem("kernel.verdict", run.error);
}

} // namespace

void drawKernelTab(Workspace& workspace, CodeEditor& editor) {
    const std::string source = workspace.scenario().kernel.source;
    if (source.empty()) {
        paragraph("Replace the fetch with a function of your own. It is compiled as you type, and runs in a child "
                  "process, with a GPU or without. Each of its fetches is explained.",
                  palette().dim);
        if (button("Write my own", true)) setKernelSource(workspace, starterKernel(workspace.scenario().fetch));
        ImGui::SameLine();
        if (button("Watch a file...")) askToWatchKernel(workspace);
        return;
    }
    const bool agreed = workspace.consent.allows(source);
    const bool watching = workspace.watchedKernel.has_value();
    ImGui::BeginChild("kernel", {ImGui::GetContentRegionAvail().x * 0.64F, 0}, 0, ImGuiWindowFlags_NoScrollbar);
    const CodeEditor::Input input =
        editor.draw(source, errorMarks(workspace.runs.ofDocument()), 0, !agreed || watching);
    ImGui::EndChild();
    markItem("kernel.source", source);
    if (input.edited && !input.edited->empty()) setKernelSource(workspace, *input.edited);
    ImGui::SameLine();
    ImGui::BeginChild("verdict");
    if (!agreed && button("Run this code", true)) workspace.consent.agreedCode.insert(source);
    if (button("Use the built-in kernel")) {
        workspace.watchedKernel.reset();
        setKernelSource(workspace, "");
    }
    if (workspace.watchedKernel)
        paragraph("Watching " + workspace.watchedKernel->path.filename().string(), palette().dim);
    if (!agreed) paragraph("This code came with the scenario. It does not run until you agree.", palette().warning);
    else if (workspace.runs.ofDocument()) drawKernelVerdict(*workspace.runs.ofDocument());
    ImGui::EndChild();
}

} // namespace texelscope
