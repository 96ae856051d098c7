#pragma once

#include "workspace/program/program_document.hpp"
#include "workspace/workspace.hpp"

namespace texelscope {

/// Whether source text is a whole program or part of one, rather than a scenario's own kernel.
bool isProgramText(const std::string& text);

// Each asks about a program's unsaved text first. The program runs once the user agrees.
void openProgram(Workspace& workspace, const CheckOptions& options, const Action& then = nullptr);
void pasteProgram(Workspace& workspace, const std::string& text, const std::string& name = "pasted.cu");
/// Reads the folder that `check` or `capture` saved, for a file task.
Action readTraceFolder(const std::filesystem::path& folder);
void closeProgram(Workspace& workspace, const Action& then = nullptr);
/// Puts the open program among the recent files, with all that it takes to run it again.
void rememberProgram(Workspace& workspace);

/// Runs `then` once the user has saved, or given up, the program's edits.
void guardProgram(Workspace& workspace, const Action& then);
void saveInEncoding(Workspace& workspace, const std::string& file, Encoding encoding);
/// Corrects a wrong guess. The file and its unsaved edits stay, and the steps of undo go.
void readAgainAs(Workspace& workspace, const std::string& file, Encoding encoding);

/// Takes in finished work. Returns whether there was any.
bool collectProgramWork(Workspace& workspace);
/// Reloads files that were saved elsewhere, and runs the program again. Returns whether any was.
bool pollProgramFiles(Workspace& workspace);

/// Asks first if the model saw the program fault.
void runProgramOnGpu(Workspace& workspace);
/// For a system with no scratch layer.
void askToAllowWrites(Workspace& workspace);
void openSiteAsScenario(Workspace& workspace, const Trace& trace, std::size_t texture, std::optional<std::size_t> site);

} // namespace texelscope
