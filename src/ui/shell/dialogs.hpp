#pragma once

#include "ui/shell/explanation_page.hpp"
#include "ui/shell/gallery.hpp"
#include "ui/widgets/file_dialog.hpp"

namespace texelscope {

/// The modal dialogs, of which one shows at a time.
class Dialogs {
public:
    void draw(Workspace& workspace);

    void openGallery() { gallery_.open(); }
    /// Pairs of keys and what they do.
    using Shortcuts = std::vector<std::array<std::string, 2>>;
    void showShortcuts(Shortcuts shortcuts) { shortcuts_ = std::move(shortcuts); }

private:
    void drawShortcuts();

    std::optional<FileDialog> files_;
    Gallery gallery_;
    ExplanationPage explanation_;
    Shortcuts shortcuts_;
};

} // namespace texelscope
