#include "ui/shell/shell.hpp"

#include "ui/shell/status_bar.hpp"
#include "ui/views/result_view.hpp"
#include "ui/views/source_view.hpp"
#include "ui/views/view_toolbar.hpp"
#include "ui/widgets/panes.hpp"
#include "workspace/editing.hpp"

#include <cmath>

namespace texelscope {

namespace {

/// Above the result where that makes both larger, as for a strip or a wide picture.
ImGuiDir sideOfSource(const Scenario& scenario, const ImRect& room) {
    const Extent size = textureLevels(scenario)[0].size;
    const float aspect = static_cast<float>(size[0]) / static_cast<float>(size[1]);
    const float frame = em(4.5F);
    const float beside = std::min(room.GetWidth() / 2 - frame, (room.GetHeight() - frame) * aspect);
    const float above = std::min(room.GetWidth() - frame, (room.GetHeight() / 2 - frame) * aspect);
    return size[1] == 1 || above > beside ? ImGuiDir_Up : ImGuiDir_Left;
}

void beginWholeWindow(const char* name, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     unscrolled | flags);
    ImGui::PopStyleVar(2);
}

} // namespace

Shell::Shell(Workspace& workspace, const std::filesystem::path& program, Activity& activity)
    : workspace_(workspace), compare_(program, activity), fetchPanel_(activity), tabs_(activity),
      programView_(activity), startPage_(program, activity) {}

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

void Shell::turnToPicture(const Cues& cues) {
    const Scenario& open = workspace_.scenario();
    view_.fit();
    if (open.lab != Lab::Texture || workspace_.lesson.step() != nullptr) return;
    view_.fitsTexture = view_.fitsTexture || cues.newData;
    const bool isMoved = kernelTransform(open).moved != 0;
    view_.showsHandles = isMoved;
    if (isMoved && open.fetch.transform.tilt != Transform().tilt) view_.layout = Layout::Space;
    if (geometryOf(open) == Geometry::Array3D) view_.resultSlice = resultShape(open)[2] / 2;
}

void Shell::followCues() {
    startPage_.staysOpen(workspace_);
    const Cues cues = std::exchange(workspace_.cues, {});
    if (cues.newDocument) {
        view_.startOver();
        tabs_.plot.startOver();
        labPane_.startOver();
        editor_ = {};
        preview_.reset();
        if (workspace_.scenario().lab != Lab::Texture) compare_.show(Comparison::None);
    }
    if (cues.newDocument || cues.newPicture) turnToPicture(cues);
    if (cues.reveal) editor_.reveal(*cues.reveal);
    if (cues.topic) tabs_.turnTo(*cues.topic);
}

void Shell::drawToolbar(ImRect& rest) {
    const ImRect toolbar =
        fixedPane(rest, ImGuiDir_Up, std::max(toolbarHeight_, ImGui::GetFrameHeight() + 2 * paneGap()));
    ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, paneGap());
    beginPane("pane.toolbar", toolbar, unscrolled);
    ImGui::PopStyleVar();
    drawViewToolbar(scene(), compare_, workspace_.scenario());
    toolbarHeight_ = ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + paneGap();
    ImGui::EndChild();
}

void Shell::drawPictures(const Scene& shown, ImRect rest) {
    const Scenario open = workspace_.scenario();
    if (compare_.mode() != Comparison::None && !shown.hidden) {
        view_.hoveredSample.reset();
        drawPane("pane.compare", rest, [&] { compare_.draw(shown, open); }, unscrolled);
        return;
    }
    std::optional<Transform> dragged;
    const Layout layout = layoutShown(view_, open);
    if (layout == Layout::Space)
        drawPane("pane.space", rest, [&] { dragged = spaceView_.draw(shown, open); }, unscrolled);
    if (layout == Layout::Source || layout == Layout::Both) {
        const ImRect source = layout == Layout::Source ? rest
                                                       : sharePane("split.pictures", rest, sideOfSource(open, rest),
                                                                   workspace_.settings.sourceShare);
        drawPane("pane.source", source, [&] { dragged = drawSourceView(shown, open); }, unscrolled);
        view_.hoveredSample.reset();
    }
    if (layout == Layout::Result) view_.hoveredSample.reset();
    if (layout == Layout::Result || layout == Layout::Both)
        drawPane("pane.result", rest, [&] { drawResultView(shown); }, unscrolled);
    if (dragged) setTransform(workspace_, *dragged);
}

/// The user's share is the most that it takes.
ImRect Shell::cutTabsPane(ImRect& rest) {
    float& share = workspace_.settings.tabsShare;
    const std::optional<float> needed = window_.presenting ? std::nullopt : tabs_.neededHeight();
    if (needed && *needed < share * rest.GetHeight()) return fixedPane(rest, ImGuiDir_Down, std::ceil(*needed));
    return sharePane("split.tabs", rest, ImGuiDir_Down, share);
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

    const bool isLab = workspace_.scenario().lab != Lab::Texture;
    const ImRect tabs = cutTabsPane(rest);
    if (isLab) {
        drawPane("pane.lab", rest, [&] {
            labPane_.draw(workspace_.runs.latest().get(), workspace_.lesson.hidesResult(), workspace_.consent);
        });
    } else {
        if (!presenting) {
            const ImRect fetch =
                sidePane("split.fetch", rest, ImGuiDir_Right, settings.inspectorWidth, rest.GetWidth() * 0.4F);
            drawPane("pane.fetch", fetch, [&] { fetchPanel_.draw(scene()); });
        }
        if (!presenting) drawToolbar(rest);
        drawPictures(scene(), rest);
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
    if (startPage_.staysOpen(workspace_))
        drawPane("pane.start", rest, [&] { startPage_.draw(workspace_, renderer_); }, unscrolled);
    else if (workspace_.showsProgram) programView_.draw(workspace_, renderer_, rest);
    else drawPlayground(rest);

    ImGui::SetCursorScreenPos(statusBar.Min + ImVec2(paneGap(), -em(0.05F)));
    drawStatusBar(workspace_);
    dialogs_.draw(workspace_);
}

void Shell::layOutFigure(const Figure& figure) {
    renderer_.newFrame();
    Scene bare = scene();
    bare.isFigure = true;
    view_.hoveredSample.reset();
    ImGui::PushStyleColor(ImGuiCol_WindowBg, palette().panel);
    beginWholeWindow("Figure", ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleColor();
    const ImRect whole({0, 0}, ImGui::GetIO().DisplaySize);
    if (workspace_.scenario().lab != Lab::Texture)
        drawPane("pane.lab", whole, [&] { labPane_.draw(bare.latest.get(), bare.hidden, workspace_.consent); });
    else if (figure.isPlot) drawPane("pane.plot", whole, [&] { tabs_.plot.draw(bare); }, unscrolled);
    else drawPictures(bare, whole);
    ImGui::End();
}

void Shell::layOut() {
    renderer_.newFrame();
    programView_.release(workspace_);
    const Controls controls{workspace_, scene(), compare_, dialogs_, window_, startPage_};
    handleShortcuts(controls);

    beginWholeWindow("Texelscope", window_.presenting ? 0 : ImGuiWindowFlags_MenuBar);
    drawPanes(controls);
    ImGui::End();

    if (!ImGui::IsAnyItemActive()) workspace_.document.finishGesture();
    preview_ = tabs_.findings.takePreview();
    // A preview waits for the document's own run, whose findings stay listed meanwhile.
    if (!workspace_.runIsCurrent()) preview_.reset();
    requestRun();
}

} // namespace texelscope
