#include "workspace/files/saving.hpp"

#include "codegen/program.hpp"
#include "engine/follow_up.hpp"
#include "formats/data/sample_export.hpp"
#include "scenario/data/data_source.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/lesson/step_guards.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

void ScenarioDocument::saveGuarded(Workspace& workspace, const std::filesystem::path& target, const Action& then,
                                   const std::optional<View>& view) const {
    const Action write = [=](Workspace& w) {
        const Paths before = w.scenario().data.files;
        w.scenarioDocument.writeTo(target, view);
        w.settings.remember(target);
        reportSaved(target)(w);
        if (const Paths& files = w.scenario().data.files; files != before)
            w.dialogue.status += ", with its values in " + files[0].filename().string();
        if (then) then(w);
    };
    const Action saveElsewhere = [=](Workspace& w) { w.scenarioDocument.askForFile(w, then, view); };
    guardChangedFile(workspace, target, path(), file().text, write, saveElsewhere);
}

void ScenarioDocument::saveWithView(Workspace& workspace, const Action& then, const std::optional<View>& view) const {
    if (path().empty()) askForFile(workspace, then, view);
    else saveGuarded(workspace, path(), then, view);
}

void ScenarioDocument::askForFile(Workspace& workspace, const Action& then, const std::optional<View>& view) const {
    const auto chosen = [=](Workspace& w, const std::filesystem::path& target) {
        w.scenarioDocument.saveGuarded(w, target, then, view);
    };
    askForName(workspace, "Save the scenario", {".toml"}, chosen, path());
}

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
    workspace.dialogue.ask(
        "The file has changed",
        fmt::format(
            "Another program or window has changed {} since it was opened here. Replacing it loses those changes.",
            target.string()),
        {{"Save as...", saveElsewhere}, {"Replace", save}});
}

void askBeforeLosing(Workspace& workspace, const std::string& name, const Action& save, const Action& then) {
    workspace.dialogue.ask("Unsaved changes", fmt::format("\"{}\" has changes that are not saved.", name),
                           {{"Save", save}, {"Discard", then}});
}

Paths inputsOf(const Workspace& workspace) {
    Paths inputs = workspace.lesson.lesson ? dataFilesOf(*workspace.lesson.lesson) : Paths();
    const Paths data = filesRead(workspace.scenario());
    inputs.insert(inputs.end(), data.begin(), data.end());
    inputs.push_back(workspace.scenarioDocument.path());
    if (workspace.lesson.file) inputs.push_back(workspace.lesson.file->path);
    if (workspace.watchedKernel) inputs.push_back(workspace.watchedKernel->path);
    if (workspace.program()) {
        for (const auto& [name, text] : workspace.program()->text().texts()) inputs.emplace_back(name);
    }
    return inputs;
}

void guardScenario(Workspace& workspace, const Action& then) {
    const Action save = [then](Workspace& w) { w.scenarioDocument.save(w, then); };
    if (workspace.scenarioDocument.isModified())
        askBeforeLosing(workspace, workspace.scenarioDocument.name(), save, then);
    else then(workspace);
}

void guardLessonAndScenario(Workspace& workspace, const Action& then) {
    guardLesson(workspace, [then](Workspace& w) { guardScenario(w, then); });
}

void requestQuit(Workspace& workspace) {
    const Action guardRest = [](Workspace& asked) {
        guardLessonAndScenario(asked, [](Workspace& w) { w.quit = true; });
    };
    // A step's program is the lesson's to save, so that question comes first.
    guardStep(workspace, [guardRest](Workspace& w) { guardProgram(w, guardRest); });
}

void askForName(Workspace& workspace, const char* title, std::vector<std::string> endings,
                std::function<void(Workspace&, const std::filesystem::path&)> save, const std::filesystem::path& own) {
    const std::filesystem::path& path = own.empty() ? workspace.scenarioDocument.path() : own;
    const std::string name = (path.empty() ? "scenario" : path.stem().string()) + endings[0];
    workspace.dialogue.fileRequest = {title, path.parent_path(), std::move(endings), name,
                                      [save = std::move(save), own](Workspace& w, const Paths& paths) {
                                          Paths inputs = inputsOf(w);
                                          std::erase(inputs, own);
                                          refuseToReplace(paths[0], inputs);
                                          save(w, paths[0]);
                                      }};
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
