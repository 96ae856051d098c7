#include "base/text.hpp"
#include "formats/sample_export.hpp"
#include "formats/scenario_writer.hpp"
#include "ui/shell/file_actions.hpp"

namespace texelscope {

namespace {

void askForName(Workbench& bench, const char* title, std::vector<std::string> endings,
                std::function<void(const std::filesystem::path&)> save) {
    const std::filesystem::path& path = bench.document.path();
    const std::string name = (path.empty() ? "scenario" : path.stem().string()) + endings[0];
    bench.fileDialog.emplace(title, path.parent_path(), std::move(endings), name,
                             [save = std::move(save)](const FileDialog::Paths& paths) { save(paths[0]); });
}

Action reportSaved(const std::filesystem::path& path) {
    return [path](Workbench& bench) { bench.status = "Saved " + path.string(); };
}

void saveTo(Workbench& bench, const std::filesystem::path& path, const Action& then) {
    bench.document.saveAs(path);
    bench.settings.remember(path);
    reportSaved(path)(bench);
    if (then) then(bench);
}

void askBeforeLosing(Workbench& bench, const std::string& name, const Action& save, const Action& then) {
    bench.prompts.push_back({"Unsaved changes",
                             fmt::format("\"{}\" has changes that are not saved.", name),
                             {{"Save", save}, {"Discard", then}, {"Cancel", nullptr}}});
}

} // namespace

void guardUnsaved(Workbench& bench, const Action& then) {
    if (bench.document.isModified())
        askBeforeLosing(bench, bench.document.name(), [then](Workbench& b) { saveDocument(b, then); }, then);
    else then(bench);
}

void guardLesson(Workbench& bench, const Action& then) {
    if (bench.lesson.lesson && bench.lesson.modified)
        askBeforeLosing(bench, bench.lesson.lesson->title, [then](Workbench& b) { askToSaveLesson(b, then); }, then);
    else then(bench);
}

void saveDocument(Workbench& bench, const Action& then) {
    if (bench.document.path().empty()) askToSaveAs(bench, then);
    else saveTo(bench, bench.document.path(), then);
}

void askToSaveAs(Workbench& bench, const Action& then) {
    askForName(bench, "Save the scenario", {".toml"},
               [&bench, then](const std::filesystem::path& path) { saveTo(bench, path, then); });
}

void askToSaveLesson(Workbench& bench, const Action& then) {
    if (!bench.lesson.lesson) return;
    askForName(bench, "Save the lesson", {".toml"},
               [&bench, then, lesson = *bench.lesson.lesson](const std::filesystem::path& path) {
                   writeFileAtomically(path, writeLesson(lesson, path.parent_path()));
                   bench.lesson.modified = false;
                   reportSaved(path)(bench);
                   if (then) then(bench);
               });
}

void askToExportProgram(Workbench& bench) {
    askForName(bench, "Export a CUDA program", {".cu"}, [&bench](const std::filesystem::path& path) {
        inBackground(bench, "Cannot export", [scenario = bench.scenario(), path](Progress*) {
            return reportSaved(exportProgram(scenario, path)[0]);
        });
    });
}

void askToSaveSamples(Workbench& bench) {
    if (bench.results.samples().empty()) return;
    askForName(bench, "Save the samples as .csv or .npy", {".csv", ".npy"},
               [&bench, run = bench.results.samples().evaluationPtr()](const std::filesystem::path& path) {
                   inBackground(bench, "Cannot save the samples", [run, path](Progress*) {
                       const Outcome outcome = completeOutcome(*run);
                       const bool npy = lowerCase(path.extension().string()) == ".npy";
                       writeFileAtomically(
                           path, npy ? samplesAsNpy(outcome)
                                     : samplesAsCsv(run->scenario().fetch.function, *run->coordinates, outcome));
                       return reportSaved(path);
                   });
               });
}

void askToSaveView(Workbench& bench) {
    askForName(bench, "Save the view", {".png"},
               [&bench](const std::filesystem::path& path) { bench.viewToSave = path; });
}

void copyScenario(Workbench& bench) {
    ImGui::SetClipboardText(shareableText(bench.scenario()).c_str());
    bench.status = "Copied the scenario as text";
}

} // namespace texelscope
