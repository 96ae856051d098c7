#include "workspace/work_keeper.hpp"

#include "base/text.hpp"
#include "formats/scenario_reader.hpp"
#include "workspace/programs.hpp"
#include "workspace/saving.hpp"

namespace texelscope {

namespace {

/// Its files are named in full, since the next window may start in another folder.
UnsavedProgram unsavedProgramOf(ProgramSession& session) {
    const auto inFull = [](const std::string& name) {
        return std::filesystem::absolute(name).lexically_normal().string();
    };
    const ProgramText& text = session.text();
    UnsavedProgram program{session.options().build, session.options().arguments};
    for (std::string& folder : program.build.includeFolders) folder = inFull(folder);
    for (std::string& file : program.build.files) file = text.hasFile(file) ? inFull(file) : file;
    program.build.edited.clear();
    for (const std::string& name : text.modifiedFiles()) {
        if (text.hasFile(name)) program.withFiles.push_back(inFull(name));
        program.build.edited[text.hasFile(name) ? inFull(name) : name] = text.texts().at(name);
    }
    return program;
}

/// The edits are made on top of what the files hold now, so Undo shows that.
void restoreProgram(Workspace& workspace, const UnsavedProgram& program) {
    CheckOptions options{program.build, program.arguments};
    SourceTexts onDisk;
    for (const std::string& name : program.withFiles) {
        if (std::error_code ignored; !std::filesystem::exists(name, ignored)) continue;
        onDisk[name] = toUtf8(readFile(name, mostSourceBytes));
        options.build.edited.erase(name);
    }
    const auto isLost = [&](const std::string& name) {
        std::error_code ignored;
        return !options.build.edited.contains(name) && !std::filesystem::exists(name, ignored);
    };
    std::erase_if(options.build.files, isLost);
    if (options.build.files.empty()) options.build.files = {program.build.edited.begin()->first};
    workspace.program = std::make_shared<ProgramSession>(options, workspace.executable, workspace.activity);
    workspace.showsProgram = true;
    workspace.program->text().learn(onDisk);
    for (const auto& [name, text] : options.build.edited) workspace.program->text().addUnsaved(name, text);
    workspace.program->replaceTexts(program.build.edited);
    // A restored lesson's step goes on with these edits, if they are of its copy.
    if (const LessonStep* step = workspace.lesson.step();
        step != nullptr && program.withFiles.empty() && step->program.contains(options.build.files[0]))
        workspace.lesson.opened = {step->program, workspace.program};
}

UnsavedWork unsavedWorkOf(const Workspace& workspace) {
    UnsavedWork work;
    if (workspace.program && workspace.program->text().hasWorkToLose())
        work.program = unsavedProgramOf(*workspace.program);
    if (workspace.lesson.isModified()) work.lesson = workspace.lesson.lesson;
    if (!workspace.document.isModified()) return work;
    work.scenario = workspace.scenario();
    work.path = workspace.document.path();
    work.fileText = workspace.document.file().text;
    return work;
}

void restoreLessonAndScenario(Workspace& workspace, const UnsavedWork& work) {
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
                w.program.reset();
                w.showsProgram = false;
                restoreLessonAndScenario(w, work);
                if (work.program) restoreProgram(w, *work.program);
                restored_.push_back(folder);
                kept_ = {};
            };
            guardProgram(asked, [replace](Workspace& w) { guardEverything(w, replace); });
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
