#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

// Each of these first asks about changes that the author has not kept in the step.

/// Runs `then` once the user has saved, or given up, the lesson's changes.
void guardLesson(Workspace& workspace, const Action& then);

/// Asks for a name if it has no file yet.
void saveOpenLesson(Workspace& workspace, const Action& then = nullptr);
void askToSaveLesson(Workspace& workspace, const Action& then = nullptr);
void askToSaveBundle(Workspace& workspace);
void askToSaveHandout(Workspace& workspace);

} // namespace texelscope
