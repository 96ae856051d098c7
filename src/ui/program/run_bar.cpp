#include "ui/program/run_bar.hpp"

#include "ui/widgets/typing.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// One item to a line, so that none needs quoting.
void editList(const char* label, const char* help, std::vector<std::string>& items) {
    std::string lines = fmt::to_string(fmt::join(items, "\n"));
    if (textArea(label, lines, {em(18), em(3)})) {
        items.clear();
        for (const std::string_view line : split(lines, '\n')) {
            if (!trimmed(line).empty()) items.emplace_back(trimmed(line));
        }
    }
    markItem(fmt::format("options.{}", label));
    tooltip(help);
}

void drawOptions(ProgramDocument& program) {
    if (button("Options...")) ImGui::OpenPopup("options");
    if (!ImGui::BeginPopup("options")) return;
    CheckOptions& options = program.options();
    text("One to a line", palette().dim);
    editList("Arguments", "What follows the program's name", options.arguments);
    editList("Macros", "NAME or NAME=VALUE, as after -D", options.build.definitions);
    editList("Header folders", "As after -I", options.build.includeFolders);
    ImGui::Checkbox("--expt-relaxed-constexpr", &options.build.relaxesConstexpr);
    tooltip("Lets device code call the host's constexpr functions, such as std::max");
    ImGui::Checkbox("-fopenmp", &options.build.usesOpenMp);
    tooltip("Lets OpenMP's pragmas start threads on the host");
    textArea("Standard input", *options.input, {em(18), em(3)});
    markItem("options.input");
    std::string folder = options.folder.string();
    ImGui::SetNextItemWidth(em(18));
    if (textLine("Run in", "the current folder", folder)) options.folder = folder;
    if (button("Run with these", true)) {
        program.run();
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

bool wroteUnkeptFiles(const ProgramDocument& program) {
    const ProgramRunPtr& run = program.latest();
    return run && run->result.run && !run->result.run->files.empty();
}

void drawGpuButton(const ProgramScene& scene) {
    const ProgramDocument& program = scene.program;
    const std::string& whyNone = gpuPresence().whyNone;
    ImGui::BeginDisabled(!whyNone.empty() || !program.isCurrent() || program.hasOverrides() || program.pendingTask());
    if (button("Run on the GPU")) runProgramOnGpu(scene.workspace);
    ImGui::EndDisabled();
    if (!whyNone.empty()) tooltip("There is no GPU: " + whyNone);
    else if (program.hasOverrides()) tooltip("A GPU runs the source, so write the changed descriptors into it first");
    else tooltip("Builds it with nvcc, runs it for real, and compares the output with the model's");
}

} // namespace

void drawRunBar(const ProgramScene& scene) {
    ProgramDocument& program = scene.program;
    if (program.isRecording()) {
        paragraph(scene.result.trace.captured ? "Captured on a GPU. The files are shown as they are now."
                                              : "A saved trace. The files are shown as they are now.",
                  palette().dim);
        return;
    }
    if (!program.isAgreed()) {
        paragraph("This program has not run. Like any that you compile, it can read and change your files. Once you "
                  "agree, it also runs at each save.",
                  palette().warning);
        if (button("Run this program", true)) program.run();
        ImGui::SameLine();
        drawOptions(program);
        return;
    }
    if (program.isRunning()) {
        if (button("Stop")) program.stop();
    } else if (button("Run", !program.isCurrent() || wroteUnkeptFiles(program))) {
        program.run();
    }
    ImGui::SameLine();
    ImGui::BeginDisabled(program.text().modifiedFiles().empty());
    if (button("Save")) attempt(scene.workspace, [](Workspace& w) { w.program()->save(w, nullptr); });
    ImGui::SameLine();
    ImGui::EndDisabled();
    ImGui::BeginDisabled(!program.canUndo());
    if (button("Undo##program")) {
        program.undo();
        scene.workspace.dialogue.status.clear();
    }
    ImGui::EndDisabled();
    sameLineIfFits(buttonWidth("Options..."));
    drawOptions(program);
    sameLineIfFits(buttonWidth("Run on the GPU"));
    drawGpuButton(scene);
    if (program.isCurrent() && wroteUnkeptFiles(program)) {
        caption(program.hasOverrides()
                    ? "Live descriptors change none of your files. Run and Save write what the source's own "
                      "descriptors give."
                    : "This run left your files as they were. Run or save to have the program write them.");
        markItem("program.unkept");
    }
}

} // namespace texelscope
