#include "base/limits.hpp"
#include "base/text.hpp"
#include "codegen/own_kernel.hpp"
#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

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

void setKernelSource(Workbench& bench, const std::string& source) {
    // Code that the user wrote or chose needs no further consent.
    bench.agreedCode.push_back(source);
    Scenario next = bench.scenario();
    next.kernel.source = source;
    bench.document.edit(std::move(next));
}

bool pollWatchedFile(Workbench& bench) {
    EditorState& editor = bench.editor;
    std::error_code error;
    const auto written = std::filesystem::last_write_time(editor.watchedFile, error);
    // An editor that saves by renaming leaves no file for a moment.
    if (error || std::exchange(editor.watchedTime, written) == written) return false;
    try {
        setKernelSource(bench, toUtf8(readFile(editor.watchedFile, limits::mebibyte)));
    } catch (const UserError& problem) {
        bench.status = problem.what();
    }
    return true;
}

void drawKernelTab(Workbench& bench) {
    std::string source = bench.scenario().kernel.source;
    if (source.empty()) {
        paragraph("Replace the fetch with a function of your own. NVRTC compiles it as you type, and it runs in a "
                  "child process, so a fault or an endless loop does no harm.",
                  palette().dim);
        if (button("Write my own", true)) setKernelSource(bench, starterKernel(bench.scenario().fetch));
        ImGui::SameLine();
        if (button("Watch a file...")) askToWatchKernel(bench);
        return;
    }
    const bool agreed = bench.request().codeAllowed;
    const bool watching = !bench.editor.watchedFile.empty();
    {
        const FontScope mono(fonts().mono);
        const ImGuiInputTextFlags flags =
            ImGuiInputTextFlags_AllowTabInput | (agreed && !watching ? 0 : ImGuiInputTextFlags_ReadOnly);
        if (ImGui::InputTextMultiline("##kernel", &source, {ImGui::GetContentRegionAvail().x * 0.64F, -FLT_MIN},
                                      flags) &&
            !source.empty())
            setKernelSource(bench, source);
        markItem("kernel.source", source);
        if (bench.documentRun && bench.documentRun->compilation) markErrorLines(*bench.documentRun->compilation);
    }
    ImGui::SameLine();
    ImGui::BeginChild("verdict");
    if (!agreed && button("Run this code", true)) bench.agreedCode.push_back(source);
    if (button("Use the built-in kernel")) {
        bench.editor.watchedFile.clear();
        setKernelSource(bench, "");
    }
    if (watching) paragraph("Watching " + bench.editor.watchedFile.filename().string(), palette().dim);
    if (!agreed) paragraph("This code came with the scenario. It does not run until you agree.", palette().warning);
    else if (bench.documentRun) drawKernelVerdict(*bench.documentRun);
    ImGui::EndChild();
}

} // namespace texelscope
