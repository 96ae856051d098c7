#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

/// Opens scenarios, lessons, data files, a kernel to watch or a folder of scenarios, as a file task.
/// A file that cannot be used leaves the open scenario as it is.
void openPaths(Workspace& workspace, const Paths& paths);
void openScenario(Workspace& workspace, const Scenario& scenario);
void openPreset(Workspace& workspace, const std::string& name);
/// Asks about unsaved work first.
void openLesson(Workspace& workspace, const Lesson& lesson);
void pasteScenario(Workspace& workspace, const std::string& text);

void askToOpen(Workspace& workspace);
void askToImportData(Workspace& workspace);
void askToWatchKernel(Workspace& workspace);

} // namespace texelscope
