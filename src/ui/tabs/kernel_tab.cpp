#include "ui/tabs/kernel_tab.hpp"

#include "codegen/own_kernel.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/editing.hpp"
#include "workspace/opening.hpp"

namespace texelscope {

namespace {

void markErrorLines(const Compilation& compilation) {
    ImGuiWindow* box = ImGui::GetCurrentWindow()->DC.ChildWindows.back();
    for (const CompilerMessage& message : compilation.messages) {
        const float top = box->Pos.y - box->Scroll.y + ImGui::GetStyle().FramePadding.y +
                          static_cast<float>(message.line - 1) * ImGui::GetTextLineHeight();
        box->DrawList->PushClipRect(box->Pos, box->Pos + box->Size);
        box->DrawList->AddRectFilled({box->Pos.x, top}, {box->Pos.x + box->Size.x, top + ImGui::GetTextLineHeight()},
                                     packed(message.error ? palette().error : palette().warning, 0.25F));
        box->DrawList->PopClipRect();
    }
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

void drawKernelTab(Workspace& workspace) {
    std::string source = workspace.scenario().kernel.source;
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
    {
        const FontScope mono(fonts().mono);
        const ImGuiInputTextFlags flags =
            ImGuiInputTextFlags_AllowTabInput | (agreed && !watching ? 0 : ImGuiInputTextFlags_ReadOnly);
        if (ImGui::InputTextMultiline("##kernel", &source, {ImGui::GetContentRegionAvail().x * 0.64F, -FLT_MIN},
                                      flags) &&
            !source.empty())
            setKernelSource(workspace, source);
        markItem("kernel.source", source);
        if (workspace.runs.ofDocument() && workspace.runs.ofDocument()->compilation)
            markErrorLines(*workspace.runs.ofDocument()->compilation);
    }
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
