#pragma once

#include "app/recovery.hpp"
#include "ui/gl_window.hpp"
#include "ui/workbench.hpp"

namespace texelscope {

/// The window and everything in it.
class Studio {
public:
    explicit Studio(WindowOptions options);
    Studio(const Studio&) = delete;
    Studio& operator=(const Studio&) = delete;
    ~Studio();

    /// Draws only when something changed, until the user quits.
    void run();

    void frame();

    /// Draws frames until no work is left and the layout has come to rest.
    void settle();

    [[nodiscard]] bool busy() const;
    [[nodiscard]] Pixels screenshot() const;
    Workbench& bench() { return bench_; }
    GlWindow& window() { return window_; }

private:
    void collectFinishedWork();
    void applyAppearance();
    void keepUnsavedWork();
    void saveViewIfAsked();

    Settings remembered_;
    GlWindow window_;
    Workbench bench_;
    std::optional<std::pair<bool, float>> appearance_;
    int framesBeforeSavingView_ = 0;

    Recovery recovery_;
    std::optional<Scenario> kept_;
    std::optional<LatestJob<std::string>> recoveryJob_;
};

} // namespace texelscope
