#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

/// Opens a program, scenarios, lessons, data files, a kernel to watch, or a folder of scenarios or with a trace.
/// A file that cannot be used leaves the open scenario as it is.
void openPaths(Workspace& workspace, const Paths& paths);
/// A program comes back with its other files, flags and arguments.
void openRecent(Workspace& workspace, const std::string& file);
/// Whether they are a program's sources. A .cu file that only defines `sample` is a kernel.
bool areProgramFiles(const Paths& paths);
void openScenario(Workspace& workspace, const Scenario& scenario);
void openPreset(Workspace& workspace, const std::string& name);
/// Asks about unsaved work first.
void openLesson(Workspace& workspace, const Lesson& lesson);
/// A scenario, or a program's source.
void pasteText(Workspace& workspace, const std::string& text);

void askToOpen(Workspace& workspace);
void askToImportData(Workspace& workspace);
void askToLoadPoints(Workspace& workspace);
void askToWatchKernel(Workspace& workspace);

} // namespace texelscope
