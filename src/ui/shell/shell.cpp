#include "ui/shell/shell.hpp"

#include "ui/shell/status_bar.hpp"
#include "ui/views/result_view.hpp"
#include "ui/views/source_view.hpp"
#include "ui/views/view_toolbar.hpp"
#include "ui/widgets/panes.hpp"

namespace texelscope {

Shell::Shell(Workspace& workspace, const std::filesystem::path& program, Activity& activity)
    : workspace_(workspace), compare_(program, activity), fetchPanel_(activity), tabs_(activity),
      programView_(activity) {}

Scene Shell::scene() {
    return {pictures_,           renderer_, view_, workspace_.runs.latest(), workspace_.lesson.hidesResult(),
            preview_.has_value()};
}

bool Shell::collectRuns() {
    if (runsAllowed_) compare_.update(workspace_.requestFor(preview_.value_or(workspace_.scenario())));
    return workspace_.runs.collect([&](const EvaluationPtr& run) {
        fetchPanel_.anticipate(run);
        pictures_.show(run);
    });
}

void Shell::requestRun() {
    if (runsAllowed_)
        workspace_.runs.request(workspace_.requestFor(preview_.value_or(workspace_.scenario())), preview_.has_value());
}

void Shell::followCues() {
    const Cues cues = std::exchange(workspace_.cues, {});
    if (cues.newDocument) {
        view_.startOver();
        tabs_.plot.startOver();
        labPane_.startOver();
        editor_ = {};
        preview_.reset();
        if (workspace_.scenario().lab != Lab::Texture) compare_.show(Comparison::None);
    }
    if (cues.newPicture) view_.fit();
    if (cues.reveal) editor_.reveal(*cues.reveal);
    if (cues.topic) tabs_.turnTo(*cues.topic);
}

void Shell::drawPictures(ImRect rest) {
    if (!window_.presenting) {
        const ImRect toolbar = fixedPane(rest, ImGuiDir_Up, ImGui::GetFrameHeight() + 2 * paneGap());
        ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, paneGap());
        beginPane("pane.toolbar", toolbar, unscrolled);
        ImGui::PopStyleVar();
        drawViewToolbar(scene(), compare_, workspace_.scenario());
        ImGui::EndChild();
    }
    pictureArea_ = rest;
    if (compare_.mode() != Comparison::None && !workspace_.lesson.hidesResult()) {
        view_.hoveredSample.reset();
        drawPane("pane.compare", rest, [&] { compare_.draw(scene(), workspace_.scenario()); }, unscrolled);
        return;
    }
    const ImRect source = sharePane("split.pictures", rest, ImGuiDir_Left, workspace_.settings.sourceShare);
    drawPane("pane.source", source, [&] { drawSourceView(scene()); }, unscrolled);
    view_.hoveredSample.reset();
    drawPane("pane.result", rest, [&] { drawResultView(scene()); }, unscrolled);
}

void Shell::drawPlayground(ImRect rest) {
    const bool presenting = window_.presenting;
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    Settings& settings = workspace_.settings;
    if (workspace_.lesson.lesson) lessonPanel_.draw(workspace_, rest);
    followCues();
    const LessonStep* step = workspace_.lesson.step();
    if (!presenting || step == nullptr || !step->goal.empty() || step->highlight) {
        const ImRect editor = sidePane("split.editor", rest, ImGuiDir_Left, settings.editorWidth, display.x * 0.42F);
        drawPane("pane.editor", editor, [&] { editor_.draw(workspace_); });
    }
    // Most edits are made by now, and their run can go on while the other panes are laid out.
    if (!preview_) requestRun();

    const ImRect tabs = sharePane("split.tabs", rest, ImGuiDir_Down, settings.tabsShare);
    if (workspace_.scenario().lab != Lab::Texture) {
        pictureArea_ = rest;
        drawPane("pane.lab", rest, [&] {
            labPane_.draw(workspace_.runs.latest().get(), workspace_.lesson.hidesResult(), workspace_.consent);
        });
    } else {
        if (!presenting) {
            const ImRect fetch =
                sidePane("split.fetch", rest, ImGuiDir_Right, settings.inspectorWidth, rest.GetWidth() * 0.4F);
            drawPane("pane.fetch", fetch, [&] { fetchPanel_.draw(scene()); });
        }
        drawPictures(rest);
    }
    if (presenting) drawPane("pane.tabs", tabs, [&] { tabs_.findings.draw(workspace_, true); });
    else drawPane("pane.tabs", tabs, [&] { tabs_.draw(workspace_, scene()); }, unscrolled);
}

void Shell::drawPanes(const Controls& controls) {
    const bool presenting = window_.presenting;
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    if (!presenting) drawMenus(controls);

    ImRect rest({paneGap(), (presenting ? 0 : ImGui::GetFrameHeight()) + paneGap()}, display - ImVec2(paneGap(), 0));
    const ImRect statusBar = fixedPane(rest, ImGuiDir_Down, em(1.1F));
    if (workspace_.showsProgram) pictureArea_ = programView_.draw(workspace_, renderer_, rest);
    else drawPlayground(rest);

    ImGui::SetCursorScreenPos(statusBar.Min + ImVec2(paneGap(), -em(0.05F)));
    drawStatusBar(workspace_);
    dialogs_.draw(workspace_);
}

void Shell::layOut() {
    renderer_.newFrame();
    programView_.release(workspace_);
    const Controls controls{workspace_, scene(), compare_, dialogs_, window_};
    handleShortcuts(controls);

    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("Texelscope", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     unscrolled | (window_.presenting ? 0 : ImGuiWindowFlags_MenuBar));
    ImGui::PopStyleVar(2);
    drawPanes(controls);
    ImGui::End();

    if (!ImGui::IsAnyItemActive()) workspace_.document.finishGesture();
    preview_ = tabs_.findings.takePreview();
    // A preview waits for the document's own run, whose findings stay listed meanwhile.
    if (!workspace_.runIsCurrent()) preview_.reset();
    requestRun();
}

} // namespace texelscope
