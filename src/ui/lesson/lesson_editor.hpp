#pragma once

#include "ui/lesson/step_strip.hpp"

namespace texelscope {

/// The list of steps, and the words and the goal of the one that is open.
class LessonEditor {
public:
    LessonEditor(const std::filesystem::path& executable, Activity& activity)
        : strip_(executable, activity), judge_(executable, activity) {}

    void draw(Workspace& workspace, PictureRenderer& renderer);

private:
    void drawText(Workspace& workspace, const char* hint, std::string LessonStep::* part, ImVec2 size);
    void drawGoalRow(Workspace& workspace);

    StepStrip strip_;
    GoalJudge judge_;
    std::string typingIn_; ///< the box whose typing is the last step of undo
};

} // namespace texelscope
