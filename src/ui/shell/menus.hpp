#pragma once

#include "ui/shell/dialogs.hpp"
#include "ui/shell/start_page.hpp"
#include "ui/views/compare_view.hpp"

namespace texelscope {

/// What the menus ask of the window itself.
struct WindowState {
    bool presenting = false;
    float scale = 0; ///< 0 takes the remembered one
};

/// All that a menu item or a key can act on.
struct Controls {
    Workspace& workspace;
    Scene scene;
    CompareView& compare;
    Dialogs& dialogs;
    WindowState& window;
    StartPage& start;
};

void drawMenus(const Controls& controls);
void handleShortcuts(const Controls& controls);

/// What follows the document's name while it or the lesson is unsaved.
const char* unsavedMark(const Workspace& workspace);

} // namespace texelscope
