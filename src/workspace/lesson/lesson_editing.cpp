#include "workspace/lesson/lesson_editing.hpp"

#include "workspace/lesson/step_files.hpp"
#include "workspace/lesson/step_guards.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// The author's own, so they need no further consent if they have run.
ProgramFiles openProgramFiles(Workspace& workspace) {
    ProgramDocument& program = *workspace.program();
    for (const auto& [name, text] : program.text().texts()) {
        if (program.isAgreed()) workspace.consent.agreedCode.insert(text);
    }
    return filesOf(program);
}

// Each of these comes for both kinds of step, and takes the open document of that kind.

void keepAsStart(Workspace& workspace, StepProgram& held) {
    held.start = namedLike(openProgramFiles(workspace), held.solution.value_or(ProgramFiles()));
}
void keepAsStart(Workspace& workspace, StepScenario& held) {
    held.start = workspace.scenario();
    workspace.lesson.viewAtStart = held.view = workspace.currentView();
}

void keepAsSolution(Workspace& workspace, StepProgram& held) {
    const ProgramRunPtr& run = workspace.program()->latest();
    if (!workspace.program()->isCurrent() || !run->result.run)
        refuse("the program's output becomes the goal, so run it first");
    held.output = run->result.run->output;
    held.solution = namedLike(openProgramFiles(workspace), held.start);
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
    TakenWork& taken = workspace.lesson.taken;
    if (!workspace.scenarioIsInFront()) {
        if (workspace.program()->isModified()) taken.add(filesOf(*workspace.program()));
        workspace.setProgram(nullptr);
    } else if (workspace.scenarioDocument.isModified()) {
        taken.add(workspace.scenario());
        workspace.scenarioDocument.moveToUnmodified(workspace.scenario());
    }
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
    if (!workspace.scenarioIsInFront()) {
        requireFitForStep(*workspace.program());
        files = workspace.program()->text().modifiedFiles();
    }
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
    const bool hadGoal = !workspace.lesson.step()->goal.empty();
    replaceStep(workspace, withOpenState(workspace, *workspace.lesson.step()));
    handOverToLesson(workspace);
    if (hadGoal && workspace.lesson.step()->goal.empty())
        workspace.dialogue.status = "The step is of another kind now, so its goal is gone. Undo brings it back";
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

void keepStateInStepThen(Workspace& workspace, const Action& then) {
    guardOwnFiles(workspace, [then](Workspace& w) {
        takeAsStart(w);
        then(w);
    });
}

void duplicateLessonStep(Workspace& workspace) {
    guardTurningTo(workspace, workspace.lesson.position, [](Workspace& w) {
        insertStep(w, LessonStep(*w.lesson.step()));
        goToStep(w, w.lesson.position);
    });
}

void moveLessonStep(Workspace& workspace, std::size_t from, std::size_t to) {
    const std::size_t count = workspace.lesson.lesson->steps.size();
    if (from == to || from >= count || to >= count) return;
    const Action move = [from, to](Workspace& w) {
        editLesson(w, [&](Lesson& lesson) {
            LessonStep moved = std::move(lesson.steps[from]);
            lesson.steps.erase(lesson.steps.begin() + static_cast<std::ptrdiff_t>(from));
            lesson.steps.insert(lesson.steps.begin() + static_cast<std::ptrdiff_t>(to), std::move(moved));
        });
        if (std::exchange(w.lesson.position, to) != from) goToStep(w, to);
    };
    if (from == workspace.lesson.position) move(workspace);
    else guardTurningTo(workspace, from, move);
}

void deleteLessonStep(Workspace& workspace) {
    if (!workspace.lesson.lesson || workspace.lesson.lesson->steps.size() < 2) return;
    const std::size_t position = workspace.lesson.position;
    const bool isLast = position + 1 == workspace.lesson.lesson->steps.size();
    guardTurningTo(workspace, isLast ? position - 1 : position + 1, [position, isLast](Workspace& w) {
        editLesson(w, [&](Lesson& lesson) {
            lesson.steps.erase(lesson.steps.begin() + static_cast<std::ptrdiff_t>(position));
        });
        goToStep(w, isLast ? position - 1 : position);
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

} // namespace texelscope
