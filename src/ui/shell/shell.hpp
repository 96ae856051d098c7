#pragma once

#include "ui/editor/editor.hpp"
#include "ui/labs/lab_pane.hpp"
#include "ui/program/program_view.hpp"
#include "ui/shell/lesson_panel.hpp"
#include "ui/shell/menus.hpp"
#include "ui/tabs/tabs.hpp"
#include "ui/views/fetch_panel.hpp"

namespace texelscope {

/// Owns the panels, gives each its place, and hands it what it shows.
class Shell {
public:
    /// `program` is the texelscope executable.
    Shell(Workspace& workspace, const std::filesystem::path& program, Activity& activity);

    /// Lays out one frame, handles its input, and asks for the run that it needs.
    void layOut();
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
    /// What "save the view" saves.
    [[nodiscard]] const ImRect& pictureArea() const { return pictureArea_; }

private:
    void drawPanes(const Controls& controls);
    void drawPlayground(ImRect rest);
    void drawPictures(ImRect rest);
    void requestRun();

    Workspace& workspace_;
    WindowState window_;
    PictureRenderer renderer_;
    Pictures pictures_;
    ViewState view_;
    std::optional<Scenario> preview_; ///< the fix under the pointer
    ImRect pictureArea_;
    bool runsAllowed_ = false;

    Editor editor_;
    CompareView compare_;
    FetchPanel fetchPanel_;
    LabPane labPane_;
    LessonPanel lessonPanel_;
    Tabs tabs_;
    ProgramView programView_;
    Dialogs dialogs_;
};

} // namespace texelscope
