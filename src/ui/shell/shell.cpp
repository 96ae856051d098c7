#include "ui/shell/shell.hpp"

#include "scenario/surface/surface_functions.hpp"
#include "ui/shell/status_bar.hpp"
#include "ui/views/result_view.hpp"
#include "ui/views/source_view.hpp"
#include "ui/views/view_support.hpp"
#include "ui/views/view_toolbar.hpp"
#include "ui/widgets/panes.hpp"
#include "workspace/scenario/editing.hpp"

#include <cmath>

namespace texelscope {

namespace {

/// Above the result where that makes both larger, as for a strip or a wide picture.
ImGuiDir sideOfSource(const Scenario& scenario, const ViewState& view, const ImRect& room) {
    const Extent size = textureLevels(scenario)[0].size;
    constexpr std::size_t mostInOneRow = 4;
    const std::size_t across = view.allSlices && size[2] <= mostInOneRow ? size[2] : 1;
    const float aspect = static_cast<float>(size[0] * across) / static_cast<float>(size[1]);
    const float frame = em(4.5F);
    // Writes show the source twice, before and after.
    const float rows = writesSurface(scenario) ? 2 : 1;
    const float beside = std::min(room.GetWidth() / 2 - frame, (room.GetHeight() / rows - frame) * aspect);
    const float above = std::min(room.GetWidth() - frame, (room.GetHeight() / 2 / rows - frame) * aspect);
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

Shell::Shell(Workspace& workspace, const std::filesystem::path& executable, Activity& activity)
    : workspace_(workspace), ownFetches_(activity), compare_(executable, activity), fetchPanel_(activity),
      lessonPanel_(executable, activity), tabs_(activity), programView_(activity), startPage_(executable, activity) {
    workspace.currentView = [this] { return currentView(); };
}

Scene Shell::scene() {
    return {
        pictures_,           renderer_, view_, ownFetches_, workspace_.runs.latest(), workspace_.lesson.hidesResult(),
        preview_.has_value()};
}

bool Shell::collectRuns() {
    if (runsAllowed_) compare_.update(workspace_.requestFor(preview_.value_or(workspace_.scenario())));
    const EvaluationPtr before = workspace_.runs.ofDocument();
    const bool came = workspace_.runs.collect([&](const EvaluationPtr& run) {
        fetchPanel_.anticipate(run);
        pictures_.show(run);
    });
    Display& display = view_.display;
    if (came && before && display.manualRange && haveUnlikeValues(*before, *workspace_.runs.ofDocument(), display))
        display.manualRange.reset();
    return came;
}

void Shell::requestRun() {
    if (runsAllowed_)
        workspace_.runs.request(workspace_.requestFor(preview_.value_or(workspace_.scenario())), preview_.has_value());
}

void Shell::turnToPicture(const Cues& cues) {
    const Scenario& open = workspace_.scenario();
    view_.fit();
    view_.pinnedSample.reset();
    if (open.lab != Lab::Texture || (cues.view && workspace_.lesson.step() != nullptr)) return;
    view_.fitsTexture = view_.fitsTexture || cues.newData;
    const bool isMoved = kernelTransform(open).moved != 0;
    view_.showsHandles = isMoved;
    if (isMoved && open.fetch.transform.tilt != Transform().tilt) view_.layout = Layout::Space;
    if (geometryOf(open) == Geometry::Array3D) view_.resultSlice = resultShape(open)[2] / 2;
}

void Shell::followScenario(const Cues& cues) {
    const Scenario& open = workspace_.scenario();
    const Scenario before = std::exchange(followed_, open);
    const std::size_t edition = workspace_.scenarioDocument.dataEdition();
    const bool hasOtherData = std::exchange(followedEdition_, edition) != edition;
    const bool startsOver = cues.newDocument || cues.view;
    if (startsOver) {
        presenterPane_ = cues.view ? cues.view->tab : std::nullopt;
        view_.startOver();
        editor_ = {};
    } else if (hasOtherData) {
        view_.turnToOtherData();
    } else if (shapeOf(before) != shapeOf(open)) {
        view_.followShape(before, open);
    }
    if (startsOver || hasOtherData) {
        wantedView_ = cues.view;
        tabs_.plot.startOver();
        labPane_.startOver();
        fetchPanel_.restore({});
        preview_.reset();
        if (open.lab != Lab::Texture) compare_.show(Comparison::None);
    }
    if (cues.newDocument || cues.newPicture || hasOtherData) turnToPicture(cues);
}

void Shell::followCues() {
    startPage_.staysOpen(workspace_);
    const Cues cues = std::exchange(workspace_.cues, {});
    followScenario(cues);
    if (cues.reveal) editor_.reveal(*cues.reveal);
    if (cues.showKernel) presenterPane_ = Tab::Kernel;
    if (cues.showKernel || cues.view)
        tabs_.turnTo(presenterPane_ && presenterPane_ != Tab::Fetch ? *presenterPane_ : Tab::Faults);
    LessonSession& lesson = workspace_.lesson;
    if (lesson.lesson && !lesson.viewAtStart && !wantedView_ && !window_.presenting && workspace_.runIsCurrent())
        lesson.viewAtStart = currentView();
    // Until then, the panes bend it to the last run.
    if (wantedView_) restoreView(*wantedView_);
    if (workspace_.runIsCurrent()) wantedView_.reset();
}

View Shell::currentView() const {
    View view;
    const bool isPinned = view_.pinnedSample || view_.probe;
    view.tab = window_.presenting ? presenterPane_ : tabs_.shown();
    if (view.tab == Tab::Faults) view.tab = isPinned ? std::optional(Tab::Fetch) : std::nullopt;
    if (workspace_.scenario().lab != Lab::Texture) {
        labPane_.keepIn(view);
        return view;
    }
    view_.keepIn(view);
    compare_.keepIn(view);
    fetchPanel_.keepIn(view);
    tabs_.plot.keepIn(view);
    return view;
}

void Shell::restoreView(const View& view) {
    view_.restore(view);
    compare_.restore(workspace_.scenario().lab == Lab::Texture ? view : View());
    fetchPanel_.restore(view);
    tabs_.plot.restore(view);
    labPane_.restore(view);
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
        const ImRect source =
            layout == Layout::Source
                ? rest
                : sharePane("split.pictures", rest, sideOfSource(open, view_, rest), workspace_.settings.sourceShare);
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
    const std::optional<float> needed = tabs_.neededHeight();
    if (needed && *needed < share * rest.GetHeight()) return fixedPane(rest, ImGuiDir_Down, std::ceil(*needed));
    return sharePane("split.tabs", rest, ImGuiDir_Down, share);
}

void Shell::drawPlayground(ImRect rest) {
    Settings& settings = workspace_.settings;
    const ImRect editor =
        sidePane("split.editor", rest, ImGuiDir_Left, settings.editorWidth, ImGui::GetIO().DisplaySize.x * 0.42F);
    drawPane("pane.editor", editor, [&] { editor_.draw(workspace_); });
    // Most edits are made by now, and their run can go on while the other panes are laid out.
    if (!preview_) requestRun();

    const ImRect tabs = cutTabsPane(rest);
    if (workspace_.scenario().lab != Lab::Texture) {
        drawPane("pane.lab", rest, [&] {
            labPane_.draw(workspace_.runs.latest().get(), workspace_.lesson.hidesResult(), workspace_.consent);
        });
    } else {
        const ImRect fetch =
            sidePane("split.fetch", rest, ImGuiDir_Right, settings.inspectorWidth, rest.GetWidth() * 0.4F);
        drawPane("pane.fetch", fetch, [&] { fetchPanel_.draw(scene()); });
        drawToolbar(rest);
        drawPictures(scene(), rest);
    }
    drawPane("pane.tabs", tabs, [&] { tabs_.draw(workspace_, scene()); }, unscrolled);
}

void Shell::drawWork(ImRect rest) {
    if (workspace_.lesson.lesson) lessonPanel_.drawStrip(workspace_, renderer_, rest, false);
    if (workspace_.scenarioIsInFront()) followCues();
    const LessonStep* step = workspace_.lesson.step();
    if (step != nullptr && !step->missingFile.empty()) drawMissingFile(*step, rest);
    else if (workspace_.scenarioIsInFront()) drawPlayground(rest);
    else if (step != nullptr) programView_.drawPlain(workspace_, renderer_, rest);
    else programView_.draw(workspace_, renderer_, rest);
}

void Shell::drawPanes(const Controls& controls) {
    const bool presenting = window_.presenting;
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    if (!presenting) drawMenus(controls);

    ImRect rest({paneGap(), (presenting ? 0 : ImGui::GetFrameHeight()) + paneGap()}, display - ImVec2(paneGap(), 0));
    const ImRect statusBar = fixedPane(rest, ImGuiDir_Down, em(presenting ? 0.75F : 1.1F));
    if (startPage_.staysOpen(workspace_))
        drawPane("pane.start", rest, [&] { startPage_.draw(workspace_, renderer_); }, unscrolled);
    else if (presenting) drawPresentation(rest);
    else drawWork(rest);

    ImGui::SetCursorScreenPos(statusBar.Min + ImVec2(paneGap(), -em(0.05F)));
    {
        const Magnifier small(presenting ? 0.7F : 1);
        drawStatusBar(workspace_);
    }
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
    if (figure.isStage && !workspace_.scenarioIsInFront()) programView_.drawFigure(workspace_, renderer_, whole);
    else if (figure.isStage) drawStage(bare, whole);
    else if (workspace_.scenario().lab != Lab::Texture)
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

    if (!ImGui::IsAnyItemActive()) workspace_.scenarioDocument.finishGesture();
    preview_ = tabs_.findings.takePreview();
    // A preview waits for the document's own run, whose findings stay listed meanwhile.
    if (!workspace_.runIsCurrent()) preview_.reset();
    requestRun();
}

} // namespace texelscope
