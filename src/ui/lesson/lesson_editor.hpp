#pragma once

#include "ui/lesson/step_strip.hpp"

namespace texelscope {

/// The list of steps, and the words and the goal of the one that is open.
class LessonEditor {
public:
    LessonEditor(const std::filesystem::path& program, Activity& activity)
        : strip_(program, activity), judge_(program, activity) {}

    void draw(Workspace& workspace, PictureRenderer& renderer);

private:
    void drawText(Workspace& workspace, const char* hint, std::string LessonStep::* part, ImVec2 size);
    void drawGoalRow(Workspace& workspace);

    StepStrip strip_;
    GoalJudge judge_;
    std::string typingIn_; ///< the box whose typing is the last step of undo
};

} // namespace texelscope
