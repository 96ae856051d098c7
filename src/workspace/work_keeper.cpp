#include "workspace/work_keeper.hpp"

#include "formats/scenario_reader.hpp"
#include "workspace/saving.hpp"

namespace texelscope {

namespace {

UnsavedWork unsavedWorkOf(const Workspace& workspace) {
    UnsavedWork work;
    if (workspace.lesson.isModified()) work.lesson = workspace.lesson.lesson;
    if (!workspace.document.isModified()) return work;
    work.scenario = workspace.scenario();
    work.path = workspace.document.path();
    work.fileText = workspace.document.file().text;
    return work;
}

void restore(Workspace& workspace, const UnsavedWork& work) {
    if (work.lesson) {
        startLesson(workspace, *work.lesson);
        workspace.lesson.authoring = true;
        workspace.lesson.saved.reset();
    }
    if (!work.scenario) return;
    ScenarioFile file{work.path, work.fileText};
    try {
        file.scenario = readScenario(file.text, file.path).scenario;
    } catch (const UserError&) {
        // Saving then checks each key against the text, as it does for those that are inferred.
        file.scenario = *work.scenario;
    }
    workspace.replace(Document::recovered(*work.scenario, file));
}

} // namespace

void WorkKeeper::keep(Workspace& workspace) {
    if (const auto problem = job_ ? job_->take() : std::nullopt; problem && !problem->empty())
        workspace.dialogue.status = *problem;
    UnsavedWork work = unsavedWorkOf(workspace);
    if (work == kept_) return;
    kept_ = std::move(work);
    if (!job_) job_.emplace([] {});
    job_->submit([this, work = kept_, superseded = restored_] {
        try {
            recovery_.keep(work);
            std::ranges::for_each(superseded, discardWork);
            return std::string();
        } catch (const UserError& error) {
            return std::string(error.what());
        }
    });
}

bool WorkKeeper::offerAbandoned(Workspace& workspace) {
    const std::size_t before = offered_.size();
    for (const std::filesystem::path& folder : abandonedWork()) {
        if (!offered_.insert(folder).second) continue;
        const Action accept = [this, folder](Workspace& asked) {
            const Action replace = [this, folder, work = recoverWork(folder)](Workspace& w) {
                restore(w, work);
                restored_.push_back(folder);
                kept_ = {};
            };
            guardEverything(asked, replace);
        };
        workspace.dialogue.prompts.push_back(
            {"Unsaved work was found",
             fmt::format("Texelscope did not close properly. It kept what you had not saved: {}.",
                         describeWork(folder)),
             {{"Restore", accept}, {"Discard", [folder](Workspace&) { discardWork(folder); }}, {"Later", nullptr}}});
    }
    return offered_.size() > before;
}

void WorkKeeper::forget() {
    job_.reset();
    recovery_.clear();
}

} // namespace texelscope
