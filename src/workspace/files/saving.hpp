#pragma once

#include "workspace/workspace.hpp"

namespace texelscope {

/// Every file that the open work was read from.
Paths inputsOf(const Workspace& workspace);

// Each guard runs `then` once the user has saved, or given up, what is unsaved.
void guardScenario(Workspace& workspace, const Action& then);
void guardLessonAndScenario(Workspace& workspace, const Action& then);
void requestQuit(Workspace& workspace);

void askBeforeLosing(Workspace& workspace, const std::string& name, const Action& save, const Action& then);
/// Runs `save`, but asks first if it would replace someone else's changes to the file that was opened with `text`.
void guardChangedFile(Workspace& workspace, const std::filesystem::path& target, const std::filesystem::path& opened,
                      const std::string& text, const Action& save, const Action& saveElsewhere);
Action reportSaved(const std::filesystem::path& path);

void askToExportProgram(Workspace& workspace);
void askToSaveSamples(Workspace& workspace, const EvaluationPtr& run);

/// Asks where to save, suggesting the document's name with the first of the endings. No file that the open work was
/// read from may be chosen, except `own`, the earlier version of what is being saved.
void askForName(Workspace& workspace, const char* title, std::vector<std::string> endings,
                std::function<void(Workspace&, const std::filesystem::path&)> save,
                const std::filesystem::path& own = {});

} // namespace texelscope
