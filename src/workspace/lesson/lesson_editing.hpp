#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

// Each of these is one step of the lesson's own undo. One that would close unsaved work asks first.

/// With `continues`, it joins the last step of undo, as typing does.
void editLesson(Workspace& workspace, const std::function<void(Lesson&)>& edit, bool continues = false);

/// Puts the open scenario with its view, or the open program, after this step, in a new lesson if none is open.
void addLessonStep(Workspace& workspace);
/// Makes the same this step's own.
void keepStateInStep(Workspace& workspace);
void keepStateInStepThen(Workspace& workspace, const Action& then);
void duplicateLessonStep(Workspace& workspace);
void moveLessonStep(Workspace& workspace, std::size_t from, std::size_t to);
/// A lesson keeps its last step.
void deleteLessonStep(Workspace& workspace);
/// Makes what is open this step's solution, and its whole result the goal, and shows the step's start again.
/// Refuses one that no student could meet.
void makeResultTheGoal(Workspace& workspace);
void removeGoal(Workspace& workspace);

/// Whether the author has changed how the step is shown.
bool viewDiffersFromStep(const Workspace& workspace);

} // namespace texelscope
