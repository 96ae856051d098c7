#include "workspace/lesson/lesson_editing.hpp"

#include "workspace/files/saving.hpp"
#include "workspace/program/programs.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

ProgramFiles filesOf(ProgramDocument& program) {
    ProgramFiles files;
    for (const auto& [name, text] : program.text().texts())
        files[nameInProgram(name, program.options().build.files[0])] = text;
    return files;
}

/// What the document in front holds, if it is not saved.
std::optional<Work> unsavedWorkInFront(const Workspace& workspace) {
    if (!workspace.front().isModified()) return std::nullopt;
    return workspace.scenarioIsInFront() ? Work(workspace.scenario()) : Work(filesOf(*workspace.program()));
}

/// The author's own, so they need no further consent if they have run.
ProgramFiles openProgramFiles(Workspace& workspace) {
    ProgramDocument& program = *workspace.program();
    if (program.isRecording())
        refuse("a trace cannot be a step. Open the program's source, or one of its textures as a scenario");
    const CheckOptions& options = program.options();
    if (!options.arguments.empty() || !options.build.definitions.empty() || !options.build.includeFolders.empty() ||
        !options.input.value_or("").empty())
        refuse("a step keeps a program's files, but not its arguments, macros, header folders or input. Write those "
               "into the source");
    for (const auto& [name, text] : program.text().texts()) {
        if (program.isAgreed()) workspace.consent.agreedCode.insert(text);
    }
    return filesOf(program);
}

// Each of these comes for both kinds of step, and takes the open document of that kind.

void keepAsStart(Workspace& workspace, StepProgram& held) { held.start = openProgramFiles(workspace); }
void keepAsStart(Workspace& workspace, StepScenario& held) {
    held.start = workspace.scenario();
    workspace.lesson.viewAtStart = held.view = workspace.currentView();
}

void keepAsSolution(Workspace& workspace, StepProgram& held) {
    const ProgramRunPtr& run = workspace.program()->latest();
    if (!workspace.program()->isCurrent() || !run->result.run)
        refuse("the program's output becomes the goal, so run it first");
    held.output = run->result.run->output;
    held.solution = openProgramFiles(workspace);
    if (!programMeetsGoal(held, *run))
        refuse("this program still has a fault or a live descriptor, so no student could meet that goal");
}

void keepAsSolution(Workspace& workspace, StepScenario& held) {
    const EvaluationPtr& run = workspace.runs.ofDocument();
    if (!workspace.runIsCurrent() || !run->error.empty()) refuse("there is no result yet to make the goal");
    if (hasErrors(run->findings)) refuse("this scenario has an error, and a goal is met only with none");
    held.expect.clear();
    held.solution = workspace.scenario();
}

bool frontSuits(const Workspace& workspace, const LessonStep& step) {
    return workspace.front().blankStepContent().index() == step.content.index();
}

/// The words of `step` with the document in front. A goal stays only while the step is of the same kind.
LessonStep withOpenState(Workspace& workspace, LessonStep step) {
    if (!frontSuits(workspace, step)) {
        step.content = workspace.front().blankStepContent();
        step.goal.clear();
    }
    step.finding.clear();
    if (step.goal.empty() && step.scenario() != nullptr) step.scenario()->expect.clear();
    std::visit([&](auto& held) { keepAsStart(workspace, held); }, step.content);
    return step;
}

/// The document in front is now the lesson's to save. A program is closed, so that solving the exercise cannot change
/// the author's file.
void giveUpFront(Workspace& workspace) {
    if (std::optional<Work> work = unsavedWorkInFront(workspace)) workspace.lesson.taken.add(std::move(*work));
    if (!workspace.scenarioIsInFront()) workspace.setProgram(nullptr);
    else if (workspace.scenarioDocument.isModified()) workspace.scenarioDocument.moveToUnmodified(workspace.scenario());
}

/// A scenario that has a file of its own stays the author's.
void handOverToLesson(Workspace& workspace) {
    if (!workspace.scenarioIsInFront()) {
        giveUpFront(workspace);
        goToStep(workspace, workspace.lesson.position);
    } else if (workspace.scenarioDocument.path().empty()) {
        giveUpFront(workspace);
    }
}

/// Handing a program over closes its files, and the lesson's undo gives back only a copy.
void guardOwnFiles(Workspace& workspace, const Action& handOver) {
    std::vector<std::string> files;
    if (!workspace.scenarioIsInFront()) files = workspace.program()->text().modifiedFiles();
    std::erase_if(files, [&](const std::string& name) { return !workspace.program()->text().hasFile(name); });
    if (files.empty()) {
        handOver(workspace);
        return;
    }
    workspace.dialogue.ask(
        "Unsaved changes",
        fmt::format("Your changes to {} are not saved. The lesson goes on with a copy that has them.",
                    fmt::join(files, " and ")),
        {{"Save", [handOver](Workspace& w) { w.program()->save(w, handOver); }}, {"Only in the lesson", handOver}});
}

void insertStep(Workspace& workspace, const LessonStep& step) {
    std::size_t& position = workspace.lesson.position;
    if (workspace.lesson.lesson->steps.size() >= mostLessonSteps)
        refuse("a lesson has at most {} steps", mostLessonSteps);
    editLesson(workspace, [&](Lesson& lesson) {
        lesson.steps.insert(lesson.steps.begin() + static_cast<std::ptrdiff_t>(position) + 1, step);
    });
    ++position;
}

void replaceStep(Workspace& workspace, const LessonStep& step) {
    editLesson(workspace, [&](Lesson& lesson) { lesson.steps[workspace.lesson.position] = step; });
}

void takeAsNewStep(Workspace& workspace) {
    LessonSession& session = workspace.lesson;
    const LessonStep step = withOpenState(workspace, {});
    if (session.lesson) insertStep(workspace, step);
    else session.lesson = Lesson{"My lesson", {step}};
    session.authoring = true;
    handOverToLesson(workspace);
}

void takeAsStart(Workspace& workspace) {
    replaceStep(workspace, withOpenState(workspace, *workspace.lesson.step()));
    handOverToLesson(workspace);
}

void takeAsGoal(Workspace& workspace) {
    LessonStep step = *workspace.lesson.step();
    std::visit([&](auto& held) { keepAsSolution(workspace, held); }, step.content);
    if (step.goal.empty()) step.goal = "Make the result right.";
    replaceStep(workspace, step);
    giveUpFront(workspace);
    goToStep(workspace, workspace.lesson.position);
    workspace.dialogue.status = "That result is now the goal, and the step is back at its start";
}

/// The step's own document may have them while the other one hides it.
void bringUnkeptChangesToFront(Workspace& workspace) {
    if (const auto* held = workspace.lesson.stepContent<StepScenario>()) {
        if (workspace.scenarioDocument.isModified() && workspace.scenario() != held->start)
            workspace.bringToFront(workspace.scenarioDocument);
    } else if (workspace.program()) {
        Document& shown = workspace.front();
        workspace.bringToFront(*workspace.program());
        if (!showsStepsProgram(workspace) || !differsFromStep(workspace)) workspace.bringToFront(shown);
    }
}

/// With no `keep`, the author can only give the changes up or stay.
void askAboutUnkeptChanges(Workspace& workspace, const Action& then, const Action& keep) {
    const auto* held = workspace.lesson.stepContent<StepScenario>();
    const Scenario start = held != nullptr ? held->start : Scenario();
    const bool scenarioHasEdits = workspace.scenarioDocument.isModified();
    if (workspace.lesson.authoring) bringUnkeptChangesToFront(workspace);
    // Whatever else is open has a guard of its own, or nothing to lose.
    const bool hasEdits = showsStepsProgram(workspace) || (workspace.scenarioIsInFront() && scenarioHasEdits);
    if (!workspace.lesson.authoring || !hasEdits || !differsFromStep(workspace)) {
        then(workspace);
        return;
    }
    const auto discard = [then, start](Workspace& w) {
        if (showsStepsProgram(w)) restartStep(w);
        else w.scenarioDocument.moveToUnmodified(start);
        then(w);
    };
    if (showsSolution(workspace)) {
        discard(workspace);
        return;
    }
    const std::string question = fmt::format("What is open differs from step {}.", workspace.lesson.position + 1);
    Prompt& prompt = workspace.dialogue.ask("Changes that the step does not have", question, {{"Discard", discard}});
    if (keep) prompt.answers.emplace(prompt.answers.begin(), "Keep them in the step", keep);
}

/// For edits that the step's question leaves: those behind a program, or to the author's own scenario file.
Action afterGuardingScenario(const Action& then) {
    return [then](Workspace& asked) {
        const auto* held = asked.lesson.stepContent<StepScenario>();
        const bool isKept = held != nullptr && asked.scenario() == held->start && asked.scenarioDocument.path().empty();
        if (!asked.lesson.authoring || isKept) {
            then(asked);
            return;
        }
        guardScenario(asked, [then](Workspace& w) {
            if (w.scenarioDocument.isModified()) w.scenarioDocument.moveToUnmodified(w.scenario());
            then(w);
        });
    };
}

using LessonHistory = decltype(LessonSession::history);

void giveBack(Workspace& workspace, const ProgramFiles& files) { openUnsavedProgram(workspace, files); }
void giveBack(Workspace& workspace, const Scenario& scenario) {
    workspace.scenarioDocument.moveToNewWork(scenario);
    workspace.bringToFront(workspace.scenarioDocument);
}

void travelInHistory(Workspace& workspace, decltype(&LessonHistory::undo) undoOrRedo) {
    LessonSession& session = workspace.lesson;
    if (!session.lesson) return;
    LessonSession::State state = (session.history.*undoOrRedo)({*session.lesson, session.position});
    session.lesson = std::move(state.lesson);
    goToStep(workspace, state.position);
}

/// It does not offer to keep the changes: that is an edit itself, which is what would then be undone.
void guardTravel(Workspace& workspace, const Action& travel) {
    askAboutUnkeptChanges(workspace, afterGuardingScenario(travel), nullptr);
}

} // namespace

void editLesson(Workspace& workspace, const std::function<void(Lesson&)>& edit, bool continues) {
    LessonSession& session = workspace.lesson;
    requireWhole(*session.lesson);
    Lesson before = *session.lesson;
    edit(*session.lesson);
    if (before == *session.lesson) return;
    if (!continues) session.history.finishGesture();
    session.history.recordInGesture({std::move(before), session.position});
}

void addLessonStep(Workspace& workspace) { guardOwnFiles(workspace, takeAsNewStep); }

void keepStateInStep(Workspace& workspace) { guardOwnFiles(workspace, takeAsStart); }

void duplicateLessonStep(Workspace& workspace) {
    insertStep(workspace, LessonStep(*workspace.lesson.step()));
    goToStep(workspace, workspace.lesson.position);
}

void moveLessonStep(Workspace& workspace, std::size_t from, std::size_t to) {
    const std::size_t count = workspace.lesson.lesson->steps.size();
    if (from == to || from >= count || to >= count) return;
    editLesson(workspace, [&](Lesson& lesson) {
        LessonStep moved = std::move(lesson.steps[from]);
        lesson.steps.erase(lesson.steps.begin() + static_cast<std::ptrdiff_t>(from));
        lesson.steps.insert(lesson.steps.begin() + static_cast<std::ptrdiff_t>(to), std::move(moved));
    });
    if (std::exchange(workspace.lesson.position, to) != from) goToStep(workspace, to);
}

void deleteLessonStep(Workspace& workspace) {
    if (!workspace.lesson.lesson || workspace.lesson.lesson->steps.size() < 2) return;
    guardLeavingStep(workspace, [](Workspace& w) {
        const std::size_t position = w.lesson.position;
        editLesson(w, [&](Lesson& lesson) {
            lesson.steps.erase(lesson.steps.begin() + static_cast<std::ptrdiff_t>(position));
        });
        goToStep(w, std::min(position, w.lesson.lesson->steps.size() - 1));
    });
}

void makeResultTheGoal(Workspace& workspace) {
    if (const LessonStep& step = *workspace.lesson.step(); !frontSuits(workspace, step))
        refuse("this step has a {}, so its goal must be one too", step.scenario() != nullptr ? "scenario" : "program");
    guardOwnFiles(workspace, takeAsGoal);
}

void removeGoal(Workspace& workspace) {
    LessonStep step = *workspace.lesson.step();
    step.goal.clear();
    if (StepScenario* held = step.scenario()) {
        held->expect.clear();
        held->solution.reset();
    } else {
        step.content = StepProgram{step.program()->start};
    }
    replaceStep(workspace, step);
}

void undoLessonEdit(Workspace& workspace) {
    const LessonSession& session = workspace.lesson;
    if (!session.history.canUndo()) return;
    const std::optional<Work> lost = session.taken.lostBetween(*session.lesson, session.history.previous().lesson);
    const Action undo = [lost](Workspace& w) {
        travelInHistory(w, &LessonHistory::undo);
        if (lost) std::visit([&](const auto& work) { giveBack(w, work); }, *lost);
    };
    const bool needsRoom = lost && std::holds_alternative<ProgramFiles>(*lost);
    guardTravel(workspace, needsRoom ? [undo](Workspace& w) { closeProgram(w, undo); } : undo);
}

void redoLessonEdit(Workspace& workspace) {
    const LessonSession& session = workspace.lesson;
    if (!session.history.canRedo()) return;
    // What Undo gave back is taken again with no question, unless it has been changed since.
    const std::optional<Work> work = unsavedWorkInFront(workspace);
    const bool retakes = work && work == session.taken.lostBetween(session.history.next().lesson, *session.lesson);
    if (retakes && workspace.scenarioIsInFront()) {
        travelInHistory(workspace, &LessonHistory::redo);
        return;
    }
    guardTravel(workspace, [retakes](Workspace& w) {
        if (retakes) w.setProgram(nullptr);
        travelInHistory(w, &LessonHistory::redo);
    });
}

bool viewDiffersFromStep(const Workspace& workspace) {
    const std::optional<View>& start = workspace.lesson.viewAtStart;
    const auto* held = workspace.lesson.stepContent<StepScenario>();
    if (!start || held == nullptr || !workspace.scenarioIsInFront()) return false;
    View now = workspace.currentView();
    // The first two follow the pointer, and the plot takes its range only once its curve is in.
    now.sourceSlice = start->sourceSlice;
    now.level = start->level;
    if (now.plotRange == held->view.plotRange) now.plotRange = start->plotRange;
    return now != *start;
}

void guardStep(Workspace& workspace, const Action& then) {
    askAboutUnkeptChanges(workspace, then, [then](Workspace& asked) {
        guardOwnFiles(asked, [then](Workspace& w) {
            takeAsStart(w);
            then(w);
        });
    });
}

void guardLeavingStep(Workspace& workspace, const Action& then) { guardStep(workspace, afterGuardingScenario(then)); }

} // namespace texelscope
