#pragma once

#include "ui/lesson/lesson_editor.hpp"
#include "ui/lesson/step_text.hpp"

namespace texelscope {

/// The open lesson's step, or its editor.
class LessonPanel {
public:
    LessonPanel(const std::filesystem::path& executable, Activity& activity)
        : editor_(executable, activity), code_(activity) {}

    /// In a strip that it cuts off the top of `rest`. The user may leave the lesson there.
    void drawStrip(Workspace& workspace, PictureRenderer& renderer, ImRect& rest, bool presenting);
    /// In type as large as the area allows.
    void drawSlide(Workspace& workspace, const ImRect& area);

private:
    void drawWordsBesideCode(Workspace& workspace);

    LessonEditor editor_;
    StepCode code_;
    float stripHeight_ = 0; ///< of its content in the last frame
    float slideType_ = 0;
    std::tuple<std::string, float, float> slideFitted_;
};

} // namespace texelscope
