#pragma once

#include "ui/platform/card_damage.hpp"
#include "ui/platform/gl_window.hpp"
#include "ui/shell/launch.hpp"
#include "ui/shell/shell.hpp"
#include "workspace/files/work_keeper.hpp"

namespace texelscope {

/// The window and everything in it.
class Studio {
public:
    explicit Studio(const WindowOptions& options);

    /// Draws only when something changed, until the user quits.
    void run();

    /// A frame that nobody will see can leave out the drawing, which is most of its time without a GPU.
    void frame(bool draws = true);

    /// Makes frames until no work is left and the layout has come to rest. The last one is always drawn.
    void settle(bool drawsEach = true);

    [[nodiscard]] bool busy() const;
    [[nodiscard]] Pixels screenshot() const;
    /// Call it between frames.
    Pixels drawFigure(const Figure& figure);
    Workspace& workspace() { return workspace_; }
    Shell& shell() { return shell_; }
    GlWindow& window() { return window_; }

private:
    void collectFinishedWork();
    void applyAppearance();
    void layOut();
    void draw();
    void saveFigureIfAsked();
    void releaseIdleMemory();
    void keepSettings();

    /// Comes first, since it must act before any thread starts.
    struct OneHeap {
        OneHeap();
    };

    OneHeap heap_;
    Settings remembered_;
    GlWindow window_;
    Activity activity_;
    Workspace workspace_;
    Shell shell_;
    bool keepsWork_;
    bool drawn_ = false;
    bool workedSinceRelease_ = false;
    std::optional<std::pair<bool, float>> appearance_;
    CardDamageDetector cardDamage_;

    std::optional<Layout> view_;                       ///< that the command line asked for
    std::optional<std::pair<std::size_t, bool>> step_; ///< likewise, and whether it is revealed

    WorkKeeper keeper_;
};

} // namespace texelscope
