#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

// Each runs `then` once nothing would be lost. All questions come before it, so that Cancel leaves the lesson as it is.

/// Asks the author to keep, or give up, the changes to the step's scenario or program.
void guardStep(Workspace& workspace, const Action& then);
/// Also asks about a scenario that is not the step's to keep, since opening a step replaces it.
void guardLeavingStep(Workspace& workspace, const Action& then);
/// Also asks about a program that the step at `position` would replace.
void guardTurningTo(Workspace& workspace, std::size_t position, const Action& then);
/// For Undo and Redo. Unsaved work that `target` holds is closed with no question.
void guardTravelTo(Workspace& workspace, const LessonSession::State& target, const Action& then);

} // namespace texelscope
