#pragma once

#include "ui/shell/workbench.hpp"

namespace texelscope {

/// Runs `then` once the user has saved or given up unsaved work.
void guardUnsaved(Workbench& bench, const Action& then);
void guardLesson(Workbench& bench, const Action& then);

/// Opens scenarios, lessons, data files, a kernel to watch or a folder of scenarios, off the UI thread.
/// A file that cannot be used leaves the open scenario as it is.
void openPaths(Workbench& bench, const std::vector<std::filesystem::path>& paths);
void openPreset(Workbench& bench, const std::string& name);
void pasteScenario(Workbench& bench);
void copyScenario(Workbench& bench);

void saveDocument(Workbench& bench, const Action& then = nullptr);
void askToSaveAs(Workbench& bench, const Action& then = nullptr);
void askToOpen(Workbench& bench);
void askToImportData(Workbench& bench);
void askToWatchKernel(Workbench& bench);
void askToExportProgram(Workbench& bench);
void askToSaveSamples(Workbench& bench);
void askToSaveView(Workbench& bench);
void askToSaveLesson(Workbench& bench, const Action& then = nullptr);

/// Runs an action, and shows its failure in a dialog.
void attempt(Workbench& bench, const Action& action);

/// Does slow file work off the UI thread, with progress and a way to cancel. What it returns runs on the UI thread.
void inBackground(Workbench& bench, std::string failureTitle, std::function<Action(Progress*)> work);

} // namespace texelscope
