#include "ui/program/program_view.hpp"

#include "program/wording.hpp"
#include "ui/program/debug/history_pane.hpp"
#include "ui/program/debug/path_view.hpp"
#include "ui/program/debug/thread_pane.hpp"
#include "ui/program/debug/variable_view.hpp"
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
    Panes(const std::shared_ptr<ProgramDocument>& shown, Activity& activity)
        : program(shown), reads(activity), memory(activity), session(activity), thread(activity), variable(activity),
          path(activity), history(activity) {}

    void update(const ProgramScene& scene) {
        history.update(scene);
        session.update(scene);
        if (showsPath()) path.update(scene, session);
        if (!pick.variable) variable.release();
        reads.update(scene);
        output.update(scene);
    }

    [[nodiscard]] bool showsPath() const { return session.isOpen() && session.run()->fetchCount() != 0; }

    void drawPictures(const ProgramScene& scene) {
        constexpr auto names =
            std::to_array<std::string_view>({"Where it read", "Memory", "Shared memory", "Variable"});
        const std::array isOffered{!scene.result.trace.textures.empty(), true, !scene.result.detail.charts.empty(),
                                   pick.variable.has_value()};
        std::vector<std::string_view> offered;
        for (std::size_t tab = 0; tab < names.size(); ++tab) {
            if (isOffered[tab] || ProgramTab{static_cast<std::uint8_t>(tab)} == pick.tab) offered.push_back(names[tab]);
        }
        auto chosen = static_cast<std::size_t>(std::ranges::find(offered, names[static_cast<std::size_t>(pick.tab)]) -
                                               offered.begin());
        if (segmented("program.tab", offered, chosen))
            pick.tab = static_cast<ProgramTab>(std::ranges::find(names, offered[chosen]) - names.begin());
        if (!run || !run->error.empty()) return;
        if (const auto debugger = scene.program.debugger(); debugger && debugger->differs()) {
            paragraph(
                "This program does not do the same in every run, so a replay shows other values than the run did.",
                palette().warning);
            markItem("program.differs");
        }
        if (!run->result.run && !scene.program.isRecording())
            paragraph("The program did not run. Fix its findings, and its pictures appear here.", palette().dim);
        else if (pick.tab == ProgramTab::Reads) reads.draw(scene);
        else if (pick.tab == ProgramTab::Memory) memory.draw(scene);
        else if (pick.tab == ProgramTab::Shared) shared.draw(scene);
        else if (pick.variable && session.isOpen() && session.launch() == pick.variable->launch->facts.launch.number)
            variable.draw(scene, session);
    }

    void drawPicturesIn(const ProgramScene& scene, const ImRect& area) {
        drawPane("pane.pictures", area, [&] { drawPictures(scene); }, pick.tab == ProgramTab::Shared ? 0 : unscrolled);
    }

    void drawFindingsIn(const ProgramScene& scene, const ImRect& area) {
        drawPane("pane.findings", area, [&] {
            findings.draw(scene);
            findingsHeight = heightOfContent();
        });
    }

    /// While a thread or a pixel has the room, these share one pane.
    void drawNotes(const ProgramScene& scene) {
        std::vector<std::string_view> names{"Findings", "Output"};
        if (pick.part) names.insert(names.begin(), "Written by");
        if (!pick.debugged) std::erase(names, "Findings");
        const std::optional<BufferPart> part = pick.part ? std::optional(pick.part->part) : std::nullopt;
        if (std::exchange(notedPart, part) != part || std::ranges::count(names, note) == 0) note = names[0];
        auto chosen = static_cast<std::size_t>(std::ranges::find(names, note) - names.begin());
        if (segmented("program.note", names, chosen)) note = names[chosen];
        ImGui::BeginChild(std::string(note).c_str(), {0, 0}, 0, note == "Output" ? unscrolled : 0);
        if (note == "Output") output.draw(scene);
        else if (note == "Findings") findings.draw(scene);
        else history.draw(scene);
        ImGui::EndChild();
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
    ThreadSession session;
    ThreadPane thread;
    VariableView variable;
    PathView path;
    HistoryPane history;
    float findingsHeight = 0; ///< as much as they took in the last frame
    std::string_view note;
    std::optional<BufferPart> notedPart;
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
    panes.update(scene);
    return scene;
}

void ProgramView::drawSourceAndFindings(const ProgramScene& scene, ImRect area) {
    Panes& panes = *panes_;
    const bool fitsFindings = panes.findingsHeight != 0 && panes.findingsHeight < area.GetHeight() * findingsShare_;
    const ImRect findings = fitsFindings ? fixedPane(area, ImGuiDir_Down, panes.findingsHeight)
                                         : sharePane("split.findings", area, ImGuiDir_Down, findingsShare_);
    drawPane("pane.program", area, [&] { panes.source.draw(scene, panes.session); }, unscrolled);
    panes.drawFindingsIn(scene, findings);
}

void ProgramView::drawOutline(const ProgramScene& scene, ImRect area) {
    if (scene.pick.texture) {
        const ImRect textures = fixedPane(area, ImGuiDir_Up, std::min(texturesHeight_, area.GetHeight() * 0.7F));
        drawPane("pane.textures", textures, [&] {
            drawTexturesPane(scene);
            texturesHeight_ = ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y;
        });
    }
    drawPane("pane.calls", area, [&] { drawCallsPane(scene); });
}

void ProgramView::drawResults(const ProgramScene& scene, ImRect rest, bool mayExplainFetch) {
    Panes& panes = *panes_;
    const ProgramPick& pick = scene.pick;
    const bool explainsFetch =
        mayExplainFetch && pick.tab == ProgramTab::Reads && pick.site && !scene.result.trace.captured;
    const float mostForOutput =
        mayExplainFetch ? rest.GetHeight() * lowerShare_ : std::min(em(6.5F), rest.GetHeight() / 2);
    const bool needsShare = explainsFetch || (mayExplainFetch && panes.output.heightWanted(scene) > mostForOutput);
    const bool showsHistory = pick.part && pick.tab == ProgramTab::Memory;
    ImRect lower = needsShare ? sharePane("split.lower", rest, ImGuiDir_Down, lowerShare_)
                   : showsHistory
                       ? sharePane("split.notes", rest, ImGuiDir_Down, notesShare_)
                       : fixedPane(rest, ImGuiDir_Down, std::min(panes.output.heightWanted(scene), mostForOutput));
    panes.drawPicturesIn(scene, rest);
    if (explainsFetch) {
        const ImRect fetch = sharePane("split.output", lower, ImGuiDir_Left, fetchShare_);
        drawPane("pane.fetch", fetch, [&] { panes.fetch.draw(scene, panes.reads); });
    }
    if (showsHistory) drawPane("pane.notes", lower, [&] { panes.drawNotes(scene); }, unscrolled);
    else drawPane("pane.output", lower, [&] { panes.output.draw(scene); }, unscrolled);
}

void ProgramView::drawDebugging(const ProgramScene& scene, ImRect rest) {
    Panes& panes = *panes_;
    ImRect left = sharePane("split.debugged", rest, ImGuiDir_Left, debuggedShare_);
    const ImRect thread = sharePane("split.thread", left, ImGuiDir_Down, threadShare_);
    drawPane("pane.program", left, [&] { panes.source.draw(scene, panes.session); }, unscrolled);
    drawPane("pane.thread", thread, [&] { panes.thread.draw(scene, panes.session); }, unscrolled);
    ImRect lower = sharePane("split.notes", rest, ImGuiDir_Down, notesShare_);
    if (panes.showsPath()) {
        // The path and its explanation go under the picture, so that the picture keeps its width.
        const ImRect notes = sharePane("split.path", lower, ImGuiDir_Left, historyShare_);
        drawPane("pane.notes", notes, [&] { panes.drawNotes(scene); }, unscrolled);
        const ImRect path = sharePane("split.fetched", lower, ImGuiDir_Left, pathShare_);
        drawPane("pane.path", path, [&] { panes.path.drawPath(scene, panes.session); }, unscrolled);
        drawPane("pane.fetch", lower, [&] { panes.path.drawFetch(scene, panes.session); });
    } else {
        drawPane("pane.notes", lower, [&] { panes.drawNotes(scene); }, unscrolled);
    }
    panes.drawPicturesIn(scene, rest);
}

void ProgramView::drawFigure(Workspace& workspace, PictureRenderer& renderer, ImRect rest) {
    const std::shared_ptr<ProgramDocument> program = workspace.program();
    drawResults(sceneOf(workspace, program, renderer), rest, false);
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
    if (scene.pick.debugged) {
        drawDebugging(scene, rest);
        return;
    }
    drawSourceAndFindings(scene, sharePane("split.program", rest, ImGuiDir_Left, plainSourceShare_));
    drawResults(scene, rest, false);
}

void ProgramView::draw(Workspace& workspace, PictureRenderer& renderer, ImRect rest) {
    // A button may close the program, or open another, in the middle of the frame.
    const std::shared_ptr<ProgramDocument> program = workspace.program();
    const ProgramScene scene = sceneOf(workspace, program, renderer);
    if (scene.pick.debugged) {
        drawDebugging(scene, rest);
        return;
    }
    drawSourceAndFindings(scene, sharePane("split.program", rest, ImGuiDir_Left, sourceShare_));
    if (!scene.result.trace.calls.empty() || scene.pick.texture)
        drawOutline(scene, sidePane("split.outline", rest, ImGuiDir_Left, outlineWidth_, rest.GetWidth() * 0.45F));
    drawResults(scene, rest, true);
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
