#include "ui/shell/work_keeper.hpp"

#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

namespace {

UnsavedWork unsavedWorkOf(const Workbench& bench) {
    UnsavedWork work;
    if (bench.lesson.modified) work.lesson = bench.lesson.lesson;
    if (!bench.document.isModified()) return work;
    work.scenario = bench.scenario();
    work.path = bench.document.path();
    return work;
}

void restore(Workbench& bench, const UnsavedWork& work) {
    if (work.lesson) {
        startLesson(bench, *work.lesson);
        bench.lesson.authoring = bench.lesson.modified = true;
    }
    if (!work.scenario) return;
    bench.replace(Document(*work.scenario, work.path));
    bench.document.markUnsaved();
}

} // namespace

void WorkKeeper::keep(Workbench& bench) {
    if (const auto problem = job_ ? job_->take() : std::nullopt; problem && !problem->empty()) bench.status = *problem;
    UnsavedWork work = unsavedWorkOf(bench);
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

bool WorkKeeper::offerAbandoned(Workbench& bench) {
    const std::size_t before = offered_.size();
    for (const std::filesystem::path& folder : abandonedWork()) {
        if (!offered_.insert(folder).second) continue;
        const Action accept = [this, folder](Workbench& asked) {
            const Action replace = [this, folder, work = recoverWork(folder)](Workbench& b) {
                restore(b, work);
                restored_.push_back(folder);
                kept_ = {};
            };
            guardLesson(asked, [replace](Workbench& b) { guardUnsaved(b, replace); });
        };
        bench.prompts.push_back(
            {"Unsaved work was found",
             "Texelscope did not close properly, and it kept a copy of what you had not saved.",
             {{"Restore", accept}, {"Discard", [folder](Workbench&) { discardWork(folder); }}, {"Later", nullptr}}});
    }
    return offered_.size() > before;
}

void WorkKeeper::forget() {
    job_.reset();
    recovery_.clear();
}

} // namespace texelscope
