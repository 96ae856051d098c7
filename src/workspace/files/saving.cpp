#include "workspace/files/saving.hpp"

#include "codegen/program.hpp"
#include "engine/follow_up.hpp"
#include "formats/data/sample_export.hpp"
#include "scenario/data/data_source.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

namespace {

void saveTo(Workspace& workspace, const std::filesystem::path& path, const Action& then,
            const std::optional<View>& view) {
    const Paths before = workspace.scenario().data.files;
    workspace.document.saveAs(path, view);
    workspace.settings.remember(path);
    reportSaved(path)(workspace);
    if (const Paths& files = workspace.scenario().data.files; files != before)
        workspace.dialogue.status += ", with its values in " + files[0].filename().string();
    if (then) then(workspace);
}

void saveGuarded(Workspace& workspace, const std::filesystem::path& path, const Action& then,
                 const std::optional<View>& view) {
    const ScenarioFile& file = workspace.document.file();
    guardChangedFile(
        workspace, path, file.path, file.text, [=](Workspace& w) { saveTo(w, path, then, view); },
        [=](Workspace& w) { askToSaveAs(w, then, view); });
}

} // namespace

Action reportSaved(const std::filesystem::path& path) {
    return [path](Workspace& workspace) { workspace.dialogue.status = "Saved " + path.string(); };
}

void guardChangedFile(Workspace& workspace, const std::filesystem::path& target, const std::filesystem::path& opened,
                      const std::string& text, const Action& save, const Action& saveElsewhere) {
    std::error_code ignored;
    if (!std::filesystem::equivalent(target, opened, ignored) || !holdsOtherContent(target, text)) {
        save(workspace);
        return;
    }
    workspace.dialogue.prompts.push_back(
        {"The file has changed",
         fmt::format(
             "Another program or window has changed {} since it was opened here. Replacing it loses those changes.",
             target.string()),
         {{"Save as...", saveElsewhere}, {"Replace", save}, {"Cancel", nullptr}}});
}

void askBeforeLosing(Workspace& workspace, const std::string& name, const Action& save, const Action& then) {
    workspace.dialogue.prompts.push_back({"Unsaved changes",
                                          fmt::format("\"{}\" has changes that are not saved.", name),
                                          {{"Save", save}, {"Discard", then}, {"Cancel", nullptr}}});
}

Paths inputsOf(const Workspace& workspace) {
    Paths inputs = workspace.lesson.lesson ? dataFilesOf(*workspace.lesson.lesson) : Paths();
    const Paths data = filesRead(workspace.scenario());
    inputs.insert(inputs.end(), data.begin(), data.end());
    inputs.push_back(workspace.document.path());
    if (workspace.lesson.file) inputs.push_back(workspace.lesson.file->path);
    if (workspace.watchedKernel) inputs.push_back(workspace.watchedKernel->path);
    if (workspace.program) {
        for (const auto& [name, text] : workspace.program->text().texts()) inputs.emplace_back(name);
    }
    return inputs;
}

void guardUnsaved(Workspace& workspace, const Action& then) {
    if (workspace.document.isModified())
        askBeforeLosing(workspace, workspace.document.name(), [then](Workspace& w) { saveDocument(w, then); }, then);
    else then(workspace);
}

void saveDocument(Workspace& workspace, const Action& then, const std::optional<View>& view) {
    if (workspace.document.path().empty()) askToSaveAs(workspace, then, view);
    else saveGuarded(workspace, workspace.document.path(), then, view);
}

void guardEverything(Workspace& workspace, const Action& then) {
    guardLesson(workspace, [then](Workspace& w) { guardUnsaved(w, then); });
}

void requestQuit(Workspace& workspace) {
    const Action guardRest = [](Workspace& asked) { guardEverything(asked, [](Workspace& w) { w.quit = true; }); };
    // A step's program is the lesson's to save, so that question comes first.
    guardStep(workspace, [guardRest](Workspace& w) { guardProgram(w, guardRest); });
}

void askForName(Workspace& workspace, const char* title, std::vector<std::string> endings,
                std::function<void(Workspace&, const std::filesystem::path&)> save, const std::filesystem::path& own) {
    const std::filesystem::path& path = own.empty() ? workspace.document.path() : own;
    const std::string name = (path.empty() ? "scenario" : path.stem().string()) + endings[0];
    workspace.dialogue.fileRequest = {title, path.parent_path(), std::move(endings), name,
                                      [save = std::move(save), own](Workspace& w, const Paths& paths) {
                                          Paths inputs = inputsOf(w);
                                          std::erase(inputs, own);
                                          refuseToReplace(paths[0], inputs);
                                          save(w, paths[0]);
                                      }};
}

void askToSaveAs(Workspace& workspace, const Action& then, const std::optional<View>& view) {
    askForName(
        workspace, "Save the scenario", {".toml"},
        [=](Workspace& w, const std::filesystem::path& path) { saveGuarded(w, path, then, view); },
        workspace.document.path());
}

void askToExportProgram(Workspace& workspace) {
    askForName(workspace, "Export a CUDA program (.cu) or a CuPy script (.py)", {".cu", ".py"},
               [](Workspace& w, const std::filesystem::path& path) {
                   w.tasks.save("Cannot export", [scenario = w.scenario(), path] {
                       return reportSaved(exportProgram(scenario, path)[0]);
                   });
               });
}

void askToSaveSamples(Workspace& workspace, const EvaluationPtr& run) {
    if (!run) return;
    askForName(workspace, "Save the samples as .csv or .npy", {".csv", ".npy"},
               [run](Workspace& w, const std::filesystem::path& path) {
                   w.tasks.save("Cannot save the samples", [run, path] {
                       saveSamples(run->scenario(), completeOutcome(*run), path);
                       return reportSaved(path);
                   });
               });
}

} // namespace texelscope
