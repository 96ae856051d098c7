#pragma once

#include "ui/widgets/widgets.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// The step's text, with its terms linked to the glossary.
void drawStepText(Workspace& workspace);
/// Its question, answer and goal.
void drawStepTask(Workspace& workspace);
/// Back, and Reveal or Next.
void drawStepButtons(Workspace& workspace);

/// In place of the pictures of a step whose file is missing.
void drawMissingFile(const LessonStep& step, const ImRect& area);

/// The code that the step speaks of, kept in step with the scenario.
class StepCode {
public:
    explicit StepCode(Activity& activity) : code_(activity, Pace::Quick) {}

    /// Empty where it has none.
    const std::string& textFor(const Workspace& workspace);
    /// It shrinks a little to fit, and then scrolls.
    static void draw(const std::string& code);

private:
    Background<std::pair<LessonStep, Scenario>, std::string> code_;
};

} // namespace texelscope
