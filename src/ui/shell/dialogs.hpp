#pragma once

#include "ui/platform/desktop_dialog.hpp"
#include "ui/shell/explanation_page.hpp"
#include "ui/shell/figure.hpp"
#include "ui/shell/manual_window.hpp"
#include "ui/widgets/file_dialog.hpp"

namespace texelscope {

/// Whatever is modal, one at a time: the workspace's file requests and prompts, and the window's own dialogs.
class Dialogs {
public:
    using Shortcuts = std::vector<std::array<std::string, 2>>;

    void draw(Workspace& workspace);
    void showShortcuts(Shortcuts shortcuts) { shortcuts_ = std::move(shortcuts); }
    void askForFigure() { asksForFigure_ = true; }
    /// The one that the user has asked for, once.
    std::optional<Figure> takeFigure();
    [[nodiscard]] bool choosesFile() const { return desktop_ || files_; }
    /// No event tells when the desktop's dialog closes, so frames must go on.
    [[nodiscard]] bool awaitsDesktop() const { return desktop_ != nullptr; }

    bool usesDesktop = false; ///< for choosing files, where it has a dialog

private:
    void drawShortcuts();
    void drawFigureChoice(Workspace& workspace);
    void openOwnFileDialog(Workspace& workspace);
    void awaitDesktop(Workspace& workspace);

    FileRequest request_;
    std::unique_ptr<DesktopDialog> desktop_;
    std::optional<FileDialog> files_;
    Shortcuts shortcuts_;
    ExplanationPage explanation_;
    ManualWindow manual_;
    bool asksForFigure_ = false;
    Figure figure_;
};

} // namespace texelscope
