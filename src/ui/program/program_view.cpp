#include "ui/program/program_view.hpp"

#include "program/wording.hpp"
#include "ui/program/fetch_pane.hpp"
#include "ui/program/findings_pane.hpp"
#include "ui/program/memory_view.hpp"
#include "ui/program/outline_pane.hpp"
#include "ui/program/output_pane.hpp"
#include "ui/program/shared_view.hpp"
#include "ui/program/source_pane.hpp"
#include "ui/widgets/panes.hpp"
#include "ui/widgets/syntax.hpp"

namespace texelscope {

struct ProgramView::Panes {
    Panes(const std::shared_ptr<ProgramDocument>& shown, Activity& activity) : program(shown), reads(activity) {}

    void drawPictures(const ProgramScene& scene) {
        auto tab = static_cast<std::size_t>(pick.tab);
        segmented("program.tab", std::to_array<std::string_view>({"Where it read", "Memory", "Shared memory"}), tab);
        pick.tab = static_cast<ProgramTab>(tab);
        if (!run || !run->error.empty()) return;
        if (!run->result.run && !scene.program.isRecording())
            paragraph("The program did not run. Fix its findings, and its pictures appear here.", palette().dim);
        else if (pick.tab == ProgramTab::Reads) reads.draw(scene);
        else if (pick.tab == ProgramTab::Memory) memory.draw(scene);
        else shared.draw(scene);
    }

    std::weak_ptr<ProgramDocument> program;
    ProgramRunPtr run; ///< that the pick is of
    ProgramPick pick;
    SourcePane source;
    FindingsPane findings;
    ReadsView reads;
    MemoryView memory;
    SharedView shared;
    FetchPane fetch;
    OutputPane output;
};

ProgramView::ProgramView(Activity& activity) : activity_(activity) {}
ProgramView::~ProgramView() = default;

void ProgramView::release(const Workspace& workspace) {
    if (panes_ && (!workspace.program() || panes_->program.lock() != workspace.program())) panes_.reset();
}

ProgramScene ProgramView::sceneOf(Workspace& workspace, const std::shared_ptr<ProgramDocument>& program,
                                  PictureRenderer& renderer) {
    static const CheckResult notRun;
    release(workspace);
    if (!panes_) panes_ = std::make_unique<Panes>(program, activity_);
    Panes& panes = *panes_;
    const ProgramRunPtr before = std::exchange(panes.run, program->latest());
    const ProgramScene scene{workspace, *program, panes.run ? panes.run->result : notRun, panes.pick, renderer};
    if (before != panes.run) {
        scene.pickAfresh(before ? &before->result : nullptr);
        panes.findings.startOver();
    }
    return scene;
}

void ProgramView::drawResults(const ProgramScene& scene, ImRect rest) {
    Panes& panes = *panes_;
    panes.reads.update(scene);
    const ImRect output = fixedPane(rest, ImGuiDir_Down, std::min(em(6.5F), rest.GetHeight() / 2));
    drawPane(
        "pane.pictures", rest, [&] { panes.drawPictures(scene); },
        panes.pick.tab == ProgramTab::Shared ? 0 : unscrolled);
    drawPane("pane.output", output, [&] { panes.output.draw(scene); }, unscrolled);
}

void ProgramView::drawFigure(Workspace& workspace, PictureRenderer& renderer, ImRect rest) {
    const std::shared_ptr<ProgramDocument> program = workspace.program();
    drawResults(sceneOf(workspace, program, renderer), rest);
}

void ProgramView::drawPlain(Workspace& workspace, PictureRenderer& renderer, ImRect rest) {
    const std::shared_ptr<ProgramDocument> program = workspace.program();
    const ProgramScene scene = sceneOf(workspace, program, renderer);
    if (workspace.lesson.hidesResult() && showsStepsProgram(workspace)) {
        drawPane("pane.program", rest, [&] {
            for (const auto& [name, text] : program->text().texts()) codeText(text);
        });
        return;
    }
    ImRect left = sharePane("split.program", rest, ImGuiDir_Left, plainSourceShare_);
    const ImRect findings = sharePane("split.findings", left, ImGuiDir_Down, findingsShare_);
    drawPane("pane.program", left, [&] { panes_->source.draw(scene); }, unscrolled);
    drawPane("pane.findings", findings, [&] { panes_->findings.draw(scene); });
    drawResults(scene, rest);
}

void ProgramView::draw(Workspace& workspace, PictureRenderer& renderer, ImRect rest) {
    // A button may close the program, or open another, in the middle of the frame.
    const std::shared_ptr<ProgramDocument> program = workspace.program();
    const ProgramScene scene = sceneOf(workspace, program, renderer);
    Panes& panes = *panes_;

    ImRect left = sharePane("split.program", rest, ImGuiDir_Left, sourceShare_);
    const ImRect findings = sharePane("split.findings", left, ImGuiDir_Down, findingsShare_);
    drawPane("pane.program", left, [&] { panes.source.draw(scene); }, unscrolled);
    drawPane("pane.findings", findings, [&] { panes.findings.draw(scene); });
    ImRect middle = sidePane("split.outline", rest, ImGuiDir_Left, outlineWidth_, rest.GetWidth() * 0.45F);
    const ImRect textures = fixedPane(middle, ImGuiDir_Up, std::min(texturesHeight_, middle.GetHeight() * 0.7F));
    drawPane("pane.textures", textures, [&] {
        drawTexturesPane(scene);
        texturesHeight_ = ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y;
    });
    drawPane("pane.calls", middle, [&] { drawCallsPane(scene); });

    panes.reads.update(scene);
    ImRect lower = sharePane("split.lower", rest, ImGuiDir_Down, lowerShare_);
    drawPane(
        "pane.pictures", rest, [&] { panes.drawPictures(scene); },
        panes.pick.tab == ProgramTab::Shared ? 0 : unscrolled);
    if (panes.pick.tab == ProgramTab::Reads && panes.pick.site && !scene.result.trace.captured) {
        const ImRect fetch = sharePane("split.output", lower, ImGuiDir_Left, fetchShare_);
        drawPane("pane.fetch", fetch, [&] { panes.fetch.draw(scene, panes.reads); });
    }
    drawPane("pane.output", lower, [&] { panes.output.draw(scene); }, unscrolled);
}

void drawProgramStatus(const Workspace& workspace) {
    const ProgramDocument& program = *workspace.program();
    const ProgramRunPtr& run = program.latest();
    const bool captured = run && run->result.trace.captured;
    text(captured ? "Captured on a GPU" : "CPU model", palette().accent);
    tooltip(captured ? "" : "The texture unit is exact. The maths functions can differ in their last bits");
    std::string state;
    if (program.isRunning()) state = "Running; the views show the last run";
    else if (program.pendingTask()) state = "Compiling and running...";
    else if (run && run->result.run)
        state = fmt::format("{} {} in {:.0f} ms", describeEnd(run->result),
                            run->reusedBuild ? "Run again" : "Compiled and run", run->milliseconds);
    else if (run && !program.isRecording()) state = "The program did not run";
    ImGui::SameLine(0, em());
    text(state, program.isRunning() || program.pendingTask() ? palette().warning : palette().dim);
    markItem("status.program", state);
}

} // namespace texelscope
