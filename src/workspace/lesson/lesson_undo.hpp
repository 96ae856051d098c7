#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

/// Unsaved work that the undone edit had taken is opened again.
void undoLessonEdit(Workspace& workspace);
void redoLessonEdit(Workspace& workspace);

// Those of the Edit menu. While a lesson is edited, they take back the edits to what is open first, and then those to
// the lesson.
[[nodiscard]] bool canUndoShown(const Workspace& workspace);
[[nodiscard]] bool canRedoShown(const Workspace& workspace);
void undoShown(Workspace& workspace);
void redoShown(Workspace& workspace);

} // namespace texelscope
