#include "workspace/lesson/lesson_session.hpp"

#include "formats/lessons/examples.hpp"
#include "workspace/lesson/step_files.hpp"
#include "workspace/lesson/step_guards.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

namespace {

/// The examples run unasked.
bool isExampleProgram(const ProgramFiles& files) {
    if (files.size() != 1) return false;
    const auto& [name, text] = *files.begin();
    return std::ranges::count(exampleNames(), name) != 0 &&
           (text == exampleText(name, false) || text == exampleText(name, true));
}

bool runsUnasked(const Workspace& workspace, const ProgramFiles& files) {
    return workspace.consent.allowsAll(files) || isExampleProgram(files);
}

std::string nameAfter(const Renamings& renamed, const std::string& name) {
    return renamed.contains(name) ? renamed.at(name) : name;
}

// Each of these comes for both kinds of step.

bool isInFront(const Workspace& workspace, const StepScenario& /*held*/) { return workspace.scenarioIsInFront(); }
bool isInFront(const Workspace& workspace, const StepProgram& held) {
    return hasOpenCopyOf(workspace, held.start) && &workspace.front() == workspace.program().get();
}

bool openEquals(const Workspace& workspace, const Scenario& scenario) { return workspace.scenario() == scenario; }
bool openEquals(const Workspace& workspace, const ProgramFiles& files) {
    // The student may have saved them under other names.
    return std::ranges::is_permutation(workspace.program()->text().texts(), files, {}, &SourceTexts::value_type::second,
                                       &ProgramFiles::value_type::second);
}

void replaceOpen(Workspace& workspace, const Scenario& scenario) { workspace.scenarioDocument.apply(scenario); }
void replaceOpen(Workspace& workspace, const ProgramFiles& files) {
    SourceTexts texts;
    for (const auto& [name, text] : files) texts[nameAfter(workspace.lesson.opened.savedAs, name)] = text;
    // The lesson's own code runs once, as it did when the step was opened.
    if (workspace.program()->whyNoAutomaticRuns().empty()) workspace.program()->replaceTexts(texts);
    else workspace.program()->reloadTexts(texts);
}

void openStep(Workspace& workspace, const StepScenario& held) {
    // A lesson's own states are no work to save; edits on top of one stay within reach of undo.
    ScenarioDocument& document = workspace.scenarioDocument;
    if (document.isModified() || document.canUndo()) document.moveToUnmodified(held.start);
    else workspace.replace(ScenarioDocument(held.start));
    const std::string& kernel = held.start.kernel.source;
    workspace.cues.newPicture = true;
    workspace.cues.reveal = held.highlight;
    workspace.cues.view = held.view;
    workspace.cues.showKernel = !kernel.empty() && !workspace.consent.allows(kernel);
}

void openStep(Workspace& workspace, const StepProgram& held) {
    const ProgramFiles& files = held.start;
    if (hasOpenCopyOf(workspace, files)) {
        workspace.bringToFront(*workspace.program());
        return;
    }
    openUnsavedProgram(workspace, files, [files](Workspace& w) {
        w.lesson.opened = {files, w.program()};
        w.program()->text().markAsFromLesson();
        if (!w.program()->isAgreed() && runsUnasked(w, files)) w.program()->run();
    });
}

} // namespace

bool LessonSession::hidesResult() const { return lesson && !step()->question.empty() && !revealed && !authoring; }

bool hasOpenCopyOf(const Workspace& workspace, const ProgramFiles& files) {
    const LessonSession::OpenedProgram& opened = workspace.lesson.opened;
    return workspace.program() && opened.document.lock() == workspace.program() && opened.files == files;
}

void openUnsavedProgram(Workspace& workspace, const ProgramFiles& files, const Action& then) {
    CheckOptions options{.build = {.edited = files}};
    for (const auto& [name, text] : files) options.build.files.push_back(name);
    std::ranges::stable_partition(options.build.files, isSourceFile);
    std::ranges::stable_partition(options.build.files, [](const std::string& name) { return name.ends_with(".cu"); });
    openProgram(workspace, options, then);
}

void makeRoomFor(Workspace& workspace, const LessonStep& step, const Action& then) {
    if (step.program() == nullptr || hasOpenCopyOf(workspace, step.program()->start)) then(workspace);
    else closeProgram(workspace, then);
}

void startLesson(Workspace& workspace, Lesson lesson) {
    workspace.lesson = {.lesson = lesson, .saved = std::move(lesson)};
    workspace.replace(ScenarioDocument());
    goToStep(workspace, 0);
}

void goToStep(Workspace& workspace, std::size_t position) {
    LessonSession& session = workspace.lesson;
    if (!session.lesson || position >= session.lesson->steps.size()) return;
    session.position = position;
    session.revealed = false;
    session.viewAtStart.reset();
    workspace.bringToFront(workspace.scenarioDocument);
    std::visit([&](const auto& held) { openStep(workspace, held); }, session.step()->content);
}

void turnToStep(Workspace& workspace, std::size_t position) {
    if (!workspace.lesson.lesson || position >= workspace.lesson.lesson->steps.size()) return;
    guardTurningTo(workspace, position, [position](Workspace& w) { goToStep(w, position); });
}

void advanceLesson(Workspace& workspace) {
    if (workspace.lesson.hidesResult()) workspace.lesson.revealed = true;
    else turnToStep(workspace, workspace.lesson.position + 1);
}

void restartStep(Workspace& workspace) {
    const auto restart = [&](const auto& held) {
        if (isInFront(workspace, held)) replaceOpen(workspace, held.start);
        else goToStep(workspace, workspace.lesson.position);
    };
    std::visit(restart, workspace.lesson.step()->content);
}

void followSavedProgram(Workspace& workspace, const ProgramDocument& old, const Renamings& renamed) {
    LessonSession::OpenedProgram& opened = workspace.lesson.opened;
    if (opened.document.lock().get() != &old) return;
    opened.document = workspace.program();
    for (const auto& [name, text] : opened.files)
        opened.savedAs[name] = nameAfter(renamed, nameAfter(opened.savedAs, name));
}

bool showsStepsProgram(const Workspace& workspace) {
    const auto* held = workspace.lesson.stepContent<StepProgram>();
    return held != nullptr && isInFront(workspace, *held);
}

bool differsFromStep(const Workspace& workspace) {
    const auto showsStart = [&](const auto& held) {
        return isInFront(workspace, held) && openEquals(workspace, held.start);
    };
    return !std::visit(showsStart, workspace.lesson.step()->content);
}

bool showsSolution(const Workspace& workspace) {
    const auto shows = [&](const auto& held) {
        return held.solution && isInFront(workspace, held) && openEquals(workspace, *held.solution);
    };
    return std::visit(shows, workspace.lesson.step()->content);
}

bool goalIsMet(Workspace& workspace) {
    if (const auto* held = workspace.lesson.stepContent<StepScenario>())
        return workspace.judge.isMet(*held, workspace.scenario(), workspace.consent);
    return showsStepsProgram(workspace) && workspace.program()->isCurrent() &&
           programMeetsGoal(*workspace.lesson.step()->program(), *workspace.program()->latest());
}

void showSolution(Workspace& workspace) {
    const LessonStep& step = *workspace.lesson.step();
    if (!step.hasSolution()) return;
    if (const StepScenario* held = step.scenario()) {
        replaceOpen(workspace, *held->solution);
        return;
    }
    const ProgramFiles solved = namedLike(*step.program()->solution, step.program()->start);
    const Action replace = [step, solved](Workspace& asked) {
        makeRoomFor(asked, step, [step, solved](Workspace& w) {
            openStep(w, *step.program());
            replaceOpen(w, solved);
        });
    };
    // Where the start runs unasked, nobody has agreed to the code that came with it.
    if (!runsUnasked(workspace, step.program()->start) || runsUnasked(workspace, *step.program()->solution))
        replace(workspace);
    else
        workspace.dialogue.ask(
            "The solution is code",
            "It came with the lesson, and would run with your rights, as any program that you compile does.",
            {{"Run it", replace}});
}

std::vector<std::string> codeIn(Lesson lesson) {
    std::vector<std::string> code;
    for (const Scenario* scenario : scenariosOf(lesson)) {
        if (!scenario->kernel.source.empty()) code.push_back(scenario->kernel.source);
    }
    for (const LessonStep& step : lesson.steps) {
        if (step.program() == nullptr) continue;
        for (const ProgramFiles& files : {step.program()->start, step.program()->solution.value_or(ProgramFiles())}) {
            if (isExampleProgram(files)) continue;
            for (const auto& [name, text] : files) code.push_back(text);
        }
    }
    return code;
}

} // namespace texelscope
