#pragma once

#include "scenario/edits/field_edits.hpp"
#include "scenario/fields/fields.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// Makes an edit as part of the current gesture. One that is over a limit is refused in the status line.
void editWith(Workspace& workspace, const std::function<Scenario()>& edit);
void setField(Workspace& workspace, FieldId id, const FieldValue& value);

/// One step of undo. What the fix costs, or leaves for the user to do, goes into the document's notes.
void applyFix(Workspace& workspace, const Fix& fix);
/// Applies every automatic fix, as a file task. Needs a finished run.
void fixEverything(Workspace& workspace);

/// Code that the user wrote or chose needs no further consent.
void setKernelSource(Workspace& workspace, const std::string& source);
/// Returns whether the watched kernel's file changed.
bool pollWatchedKernel(Workspace& workspace);

/// Going back to a shape restores the data and the fetches that it had, unless they have been edited since.
/// The document's notes say where values that were typed or loaded are cut or padded.
void setShape(Workspace& workspace, Shape shape);
void setTransform(Workspace& workspace, const Transform& transform);

} // namespace texelscope
