#pragma once

#include "ui/editor/editor.hpp"
#include "ui/labs/lab_pane.hpp"
#include "ui/lesson/lesson_panel.hpp"
#include "ui/program/program_view.hpp"
#include "ui/shell/menus.hpp"
#include "ui/tabs/tabs.hpp"
#include "ui/views/fetch/fetch_panel.hpp"
#include "ui/views/own_fetch_search.hpp"
#include "ui/views/space/space_view.hpp"

namespace texelscope {

/// Owns the panels, gives each its place, and hands it what it shows.
class Shell {
public:
    Shell(Workspace& workspace, const std::filesystem::path& executable, Activity& activity);

    /// Lays out one frame, handles its input, and asks for the run that it needs.
    void layOut();
    /// Lays out a frame that holds the figure alone.
    void layOutFigure(const Figure& figure);
    /// Turns the panels to whatever the workspace has cued.
    void followCues();
    /// Takes finished runs into OpenGL, between frames. Returns whether the document's or a preview's came.
    bool collectRuns();
    /// The first run has to start CUDA, so none is asked for until a first frame is on screen.
    void allowRuns() { runsAllowed_ = true; }

    [[nodiscard]] Scene scene();
    [[nodiscard]] Tabs& tabs() { return tabs_; }
    [[nodiscard]] WindowState& window() { return window_; }
    [[nodiscard]] const WindowState& window() const { return window_; }
    [[nodiscard]] Dialogs& dialogs() { return dialogs_; }
    [[nodiscard]] const Dialogs& dialogs() const { return dialogs_; }
    void showStartPage() { startPage_.open(workspace_); }

private:
    void drawPanes(const Controls& controls);
    void drawWork(ImRect rest);
    void drawPlayground(ImRect rest);
    void drawToolbar(ImRect& rest);
    void drawPictures(const Scene& shown, ImRect rest);
    ImRect cutTabsPane(ImRect& rest);
    /// Drops what was chosen for another document or other data, and carries it through a change of shape.
    void followScenario(const Cues& cues);
    void turnToPicture(const Cues& cues);
    void requestRun();

    [[nodiscard]] View currentView() const;
    void restoreView(const View& view);

    // Presenter mode, in presenting.cpp.
    void drawPresentation(ImRect rest);
    void drawPresenterBar();
    void toggleComparison();
    void drawSlideColumn(ImRect& rest);
    /// The pictures or the lab, and the pane that has been brought up beside them.
    void drawStage(const Scene& shown, ImRect rest);

    Workspace& workspace_;
    WindowState window_;
    PictureRenderer renderer_;
    Pictures pictures_;
    ViewState view_;
    OwnFetchSearch ownFetches_;
    Scenario followed_;                ///< the document as the view last saw it
    std::size_t followedEdition_ = 0;  ///< and its data's edition
    std::optional<Scenario> preview_;  ///< the fix under the pointer
    std::optional<View> wantedView_;   ///< is restored until its scenario's run is in
    std::optional<Tab> presenterPane_; ///< that is up beside the pictures
    bool presentsEditor_ = false;
    float controlsHeight_ = 0;
    float findingsHeight_ = 0;
    float toolbarHeight_ = 0;
    bool runsAllowed_ = false;

    Editor editor_;
    CompareView compare_;
    FetchPanel fetchPanel_;
    LabPane labPane_;
    LessonPanel lessonPanel_;
    Tabs tabs_;
    ProgramView programView_;
    SpaceView spaceView_;
    StartPage startPage_;
    Dialogs dialogs_;
};

} // namespace texelscope
