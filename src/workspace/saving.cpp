#include "workspace/saving.hpp"

#include "codegen/program.hpp"
#include "engine/follow_up.hpp"
#include "formats/sample_export.hpp"
#include "formats/scenario_writer.hpp"

namespace texelscope {

namespace {

Action reportSaved(const std::filesystem::path& path) {
    return [path](Workspace& workspace) { workspace.dialogue.status = "Saved " + path.string(); };
}

void saveTo(Workspace& workspace, const std::filesystem::path& path, const Action& then) {
    workspace.document.saveAs(path);
    workspace.settings.remember(path);
    reportSaved(path)(workspace);
    if (then) then(workspace);
}

void askBeforeLosing(Workspace& workspace, const std::string& name, const Action& save, const Action& then) {
    workspace.dialogue.prompts.push_back({"Unsaved changes",
                                          fmt::format("\"{}\" has changes that are not saved.", name),
                                          {{"Save", save}, {"Discard", then}, {"Cancel", nullptr}}});
}

} // namespace

void guardUnsaved(Workspace& workspace, const Action& then) {
    if (workspace.document.isModified())
        askBeforeLosing(workspace, workspace.document.name(), [then](Workspace& w) { saveDocument(w, then); }, then);
    else then(workspace);
}

void guardLesson(Workspace& workspace, const Action& then) {
    if (workspace.lesson.isModified())
        askBeforeLosing(
            workspace, workspace.lesson.lesson->title, [then](Workspace& w) { askToSaveLesson(w, then); }, then);
    else then(workspace);
}

void saveDocument(Workspace& workspace, const Action& then) {
    if (workspace.document.path().empty()) askToSaveAs(workspace, then);
    else saveTo(workspace, workspace.document.path(), then);
}

void guardEverything(Workspace& workspace, const Action& then) {
    guardLesson(workspace, [then](Workspace& w) { guardUnsaved(w, then); });
}

void requestQuit(Workspace& workspace) {
    guardEverything(workspace, [](Workspace& w) { w.quit = true; });
}

void askForName(Workspace& workspace, const char* title, std::vector<std::string> endings,
                std::function<void(Workspace&, const std::filesystem::path&)> save) {
    const std::filesystem::path& path = workspace.document.path();
    const std::string name = (path.empty() ? "scenario" : path.stem().string()) + endings[0];
    workspace.dialogue.fileRequest = {
        title, path.parent_path(), std::move(endings), name,
        [save = std::move(save)](Workspace& w, const Paths& paths) { save(w, paths[0]); }};
}

void askToSaveAs(Workspace& workspace, const Action& then) {
    askForName(workspace, "Save the scenario", {".toml"},
               [then](Workspace& w, const std::filesystem::path& path) { saveTo(w, path, then); });
}

void askToSaveLesson(Workspace& workspace, const Action& then) {
    if (!workspace.lesson.lesson) return;
    askForName(workspace, "Save the lesson", {".toml"},
               [then, lesson = *workspace.lesson.lesson](Workspace& w, const std::filesystem::path& path) {
                   writeFileAtomically(path, writeLesson(lesson, path.parent_path()));
                   w.lesson.saved = lesson;
                   reportSaved(path)(w);
                   if (then) then(w);
               });
}

void askToExportProgram(Workspace& workspace) {
    askForName(workspace, "Export a CUDA program", {".cu"}, [](Workspace& w, const std::filesystem::path& path) {
        w.tasks.start("Cannot export", [scenario = w.scenario(), path](Progress*) {
            return reportSaved(exportProgram(scenario, path)[0]);
        });
    });
}

void askToSaveSamples(Workspace& workspace, const EvaluationPtr& run) {
    if (!run) return;
    askForName(workspace, "Save the samples as .csv or .npy", {".csv", ".npy"},
               [run](Workspace& w, const std::filesystem::path& path) {
                   w.tasks.start("Cannot save the samples", [run, path](Progress*) {
                       saveSamples(run->scenario(), completeOutcome(*run), path);
                       return reportSaved(path);
                   });
               });
}

} // namespace texelscope
