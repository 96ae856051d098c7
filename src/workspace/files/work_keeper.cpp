#include "workspace/files/work_keeper.hpp"

#include "formats/scenarios/scenario_reader.hpp"
#include "workspace/files/saving.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

namespace {

UnsavedProgram unsavedProgramOf(ProgramDocument& document) {
    const ProgramText& text = document.text();
    UnsavedProgram program{setupOf(document)};
    for (const std::string& name : text.modifiedFiles()) {
        const std::string kept = text.hasFile(name) ? std::filesystem::absolute(name).string() : name;
        program.setup.build.edited[kept] = text.texts().at(name);
        program.savedIn[kept] = text.encodingOf(name);
        if (!text.hasFile(name)) continue;
        program.withFiles.push_back(kept);
        if (text.knowsOriginal(name))
            program.originals[kept] = {text.original(name).bytes, text.original(name).encoding};
    }
    return program;
}

/// What is known of the files that the edits began on. An earlier release kept nothing of them.
DecodedFiles originalsOf(const UnsavedProgram& program) {
    DecodedFiles originals;
    for (const std::string& name : program.withFiles) {
        if (const auto kept = program.originals.find(name); kept != program.originals.end())
            originals[name] = decodeText(kept->second.bytes, kept->second.readAs);
        else if (std::error_code ignored; std::filesystem::exists(name, ignored))
            originals[name] = readSource(name, program.setup.build.encodings);
    }
    return originals;
}

/// Each file is taken to hold what it did when the edits began, so Undo shows that, and a change since then is noticed.
/// `step` is the one whose copy it is, or null.
void restoreProgram(Workspace& workspace, const UnsavedProgram& program, const StepProgram* step) {
    CheckOptions options = optionsFor(program.setup);
    SourceTexts& edited = options.build.edited;
    const DecodedFiles originals = originalsOf(program);
    // An earlier release kept its edits in the file's code page.
    for (auto& [name, text] : edited) {
        if (program.savedIn.contains(name)) continue;
        const bool hasCodePage = originals.contains(name) && encodingInfo(originals.at(name).encoding).isCodePage();
        text = hasCodePage ? decodeText(text, originals.at(name).encoding).text : toUtf8(text);
    }
    std::erase_if(options.build.files, [&](const std::string& name) {
        std::error_code ignored;
        return !edited.contains(name) && !std::filesystem::exists(name, ignored);
    });
    if (options.build.files.empty()) options.build.files = {edited.begin()->first};
    workspace.setProgram(std::make_shared<ProgramDocument>(options, workspace.executable, workspace.activity));
    ProgramText& files = workspace.program()->text();
    for (const auto& [name, text] : edited) files.addUnsaved(name, text);
    for (const auto& [name, original] : originals) {
        files.setOriginal(name, original);
        if (!program.originals.contains(name)) files.markOriginalUncertain(name);
    }
    for (const auto& [name, encoding] : program.savedIn) files.setEncoding(name, encoding);
    if (step != nullptr && program.withFiles.empty()) {
        files.set(step->start);
        files.markAsFromLesson();
        workspace.lesson.opened = {step->start, workspace.program()};
    }
    workspace.program()->replaceTexts(edited);
    rememberProgram(workspace);
}

template <class Test> std::optional<std::size_t> firstProgramStep(const Lesson& lesson, Test test) {
    for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
        if (const StepProgram* held = lesson.steps[i].program(); held != nullptr && test(held->start)) return i;
    }
    return std::nullopt;
}

LessonPlace placeIn(const Lesson& lesson, const Workspace& workspace) {
    const auto isOpen = [&](const ProgramFiles& files) { return hasOpenCopyOf(workspace, files); };
    return {workspace.lesson.position, firstProgramStep(lesson, isOpen)};
}

/// For the work of an earlier release, where only a program's name tells its step.
LessonPlace guessPlace(const Lesson& lesson, const std::optional<UnsavedProgram>& program) {
    const auto step = firstProgramStep(lesson, [&](const ProgramFiles& files) {
        return program && program->withFiles.empty() && files.contains(program->setup.build.edited.begin()->first);
    });
    return {step.value_or(0), step};
}

UnsavedWork unsavedWorkOf(const Workspace& workspace) {
    UnsavedWork work;
    if (workspace.program() && workspace.program()->isModified()) work.program = unsavedProgramOf(*workspace.program());
    // A saved lesson is kept too, so that changes come back under their step.
    const bool hasUnkept = workspace.lesson.authoring && (work.program || workspace.scenarioDocument.isModified());
    if (workspace.lesson.isModified() || hasUnkept) work.lesson = workspace.lesson.lesson;
    if (work.lesson) work.lessonPlace = placeIn(*work.lesson, workspace);
    if (work.lesson && workspace.lesson.file) {
        work.lessonPath = workspace.lesson.file->path;
        work.lessonText = workspace.lesson.file->text;
    }
    if (!workspace.scenarioDocument.isModified()) return work;
    work.scenario = workspace.scenario();
    work.path = workspace.scenarioDocument.path();
    work.fileText = workspace.scenarioDocument.file().text;
    return work;
}

LessonFile lessonFileOf(const UnsavedWork& work) {
    try {
        return {work.lessonPath, work.lessonText, readLesson(work.lessonText, work.lessonPath)};
    } catch (const UserError&) {
        return {work.lessonPath, work.lessonText}; // saving then writes each step afresh
    }
}

void restoreScenario(Workspace& workspace, const UnsavedWork& work) {
    if (!work.scenario) return;
    ScenarioFile file{work.path, work.fileText};
    try {
        file.scenario = readScenario(file.text, file.path).scenario;
    } catch (const UserError&) {
        // Saving then checks each key against the text, as it does for those that are inferred.
        file.scenario = *work.scenario;
    }
    workspace.replace(ScenarioDocument::recovered(*work.scenario, file));
}

void restoreWithLesson(Workspace& workspace, const UnsavedWork& work, const Lesson& lesson) {
    const LessonPlace place = work.lessonPlace.value_or(guessPlace(lesson, work.program));
    startLesson(workspace, lesson);
    goToStep(workspace, place.openStep);
    workspace.lesson.authoring = true;
    workspace.lesson.saved.reset();
    if (!work.lessonPath.empty()) workspace.lesson.file = lessonFileOf(work);
    if (const auto& file = workspace.lesson.file; file && file->lesson == lesson &&
                                                  std::filesystem::exists(file->path) &&
                                                  !holdsOtherContent(file->path, file->text))
        workspace.lesson.saved = lesson;
    // The step's view stays, or keeping the changes would drop it.
    const std::optional<View> view = workspace.cues.view;
    Document& stepsDocument = workspace.front();
    restoreScenario(workspace, work);
    workspace.cues.view = view;
    workspace.bringToFront(stepsDocument);
    const std::size_t step = place.programsStep.value_or(lesson.steps.size());
    if (work.program)
        restoreProgram(workspace, *work.program, step < lesson.steps.size() ? lesson.steps[step].program() : nullptr);
    if (!work.lessonPlace && work.scenario && lesson.steps.size() > 1)
        workspace.dialogue.tell("The scenario may be another step's",
                                "An earlier release kept this work, without the step that was open. If the scenario "
                                "is not this step's, add it as a new step.");
}

void restoreWork(Workspace& workspace, const UnsavedWork& work) {
    workspace.setProgram(nullptr);
    if (work.lesson) {
        restoreWithLesson(workspace, work, *work.lesson);
        return;
    }
    restoreScenario(workspace, work);
    if (work.program) restoreProgram(workspace, *work.program, nullptr);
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
                restoreWork(w, work);
                restored_.push_back(folder);
                kept_ = {};
            };
            guardProgram(asked, [replace](Workspace& w) { guardLessonAndScenario(w, replace); });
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
