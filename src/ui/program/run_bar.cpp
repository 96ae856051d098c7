#include "ui/program/run_bar.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// One item to a line, so that none needs quoting.
void editList(const char* label, const char* help, std::vector<std::string>& items) {
    std::string lines = fmt::to_string(fmt::join(items, "\n"));
    if (ImGui::InputTextMultiline(label, &lines, {em(18), em(3)})) {
        items.clear();
        for (const std::string_view line : split(lines, '\n')) {
            if (!trimmed(line).empty()) items.emplace_back(trimmed(line));
        }
    }
    markItem(fmt::format("options.{}", label));
    tooltip(help);
}

void drawOptions(ProgramSession& session) {
    if (button("Options...")) ImGui::OpenPopup("options");
    if (!ImGui::BeginPopup("options")) return;
    CheckOptions& options = session.options();
    text("One to a line", palette().dim);
    editList("Arguments", "What follows the program's name", options.arguments);
    editList("Macros", "NAME or NAME=VALUE, as after -D", options.build.definitions);
    editList("Header folders", "As after -I", options.build.includeFolders);
    ImGui::InputTextMultiline("Standard input", &*options.input, {em(18), em(3)});
    markItem("options.input");
    std::string folder = options.folder.string();
    ImGui::SetNextItemWidth(em(18));
    if (ImGui::InputTextWithHint("Run in", "the current folder", &folder)) options.folder = folder;
    if (button("Run with these", true)) {
        session.run();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

bool wroteUnkeptFiles(const ProgramSession& session) {
    const ProgramRunPtr& run = session.latest();
    return run && run->result.run && !run->result.run->files.empty();
}

void drawGpuButton(const ProgramScene& scene) {
    const ProgramSession& session = scene.session;
    const std::string& whyNone = gpuPresence().whyNone;
    ImGui::BeginDisabled(!whyNone.empty() || !session.isCurrent() || session.hasOverrides() || session.errand());
    if (button("Run on the GPU")) runProgramOnGpu(scene.workspace);
    ImGui::EndDisabled();
    if (!whyNone.empty()) tooltip("There is no GPU: " + whyNone);
    else if (session.hasOverrides()) tooltip("A GPU runs the source, so write the changed descriptors into it first");
    else tooltip("Builds it with nvcc, runs it for real, and compares the output with the model's");
}

} // namespace

void drawRunBar(const ProgramScene& scene) {
    ProgramSession& session = scene.session;
    if (session.isRecording()) {
        paragraph(scene.result.trace.captured ? "Captured on a GPU. The files are shown as they are now."
                                              : "A saved trace. The files are shown as they are now.",
                  palette().dim);
        return;
    }
    if (!session.isAgreed()) {
        paragraph("This program has not run. Like any that you compile, it can read and change your files. Once you "
                  "agree, it also runs at each save.",
                  palette().warning);
        if (button("Run this program", true)) session.run();
        ImGui::SameLine();
        drawOptions(session);
        return;
    }
    if (session.isRunning()) {
        if (button("Stop")) session.stop();
    } else if (button("Run", !session.isCurrent() || wroteUnkeptFiles(session))) {
        session.run();
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(session.text().modifiedFiles().empty());
    if (button("Save")) attempt(scene.workspace, [](Workspace& w) { saveProgram(w); });
    ImGui::SameLine();
    ImGui::EndDisabled();
    ImGui::BeginDisabled(!session.canUndo());
    if (button("Undo##program")) {
        session.undo();
        scene.workspace.dialogue.status.clear();
    }
    ImGui::EndDisabled();
    sameLineIfFits(buttonWidth("Options..."));
    drawOptions(session);
    sameLineIfFits(buttonWidth("Run on the GPU"));
    drawGpuButton(scene);
    if (session.isCurrent() && wroteUnkeptFiles(session)) {
        caption(session.hasOverrides()
                    ? "Live descriptors change none of your files. Run and Save write what the source's own "
                      "descriptors give."
                    : "This run left your files as they were. Run or save to have the program write them.");
        markItem("program.unkept");
    }
}

} // namespace texelscope
