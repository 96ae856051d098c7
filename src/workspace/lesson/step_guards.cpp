#include "workspace/lesson/step_guards.hpp"

#include "workspace/files/saving.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/step_files.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

namespace {

/// The lesson that Undo or Redo leads to. Null for any other way of leaving a step.
using NextLesson = std::shared_ptr<const Lesson>;

bool hasOwnFiles(ProgramDocument& program) {
    return std::ranges::any_of(program.text().texts(),
                               [&](const auto& file) { return program.text().hasFile(file.first); });
}

bool holdsScenario(const NextLesson& next, const Workspace& workspace) {
    const ScenarioDocument& document = workspace.scenarioDocument;
    return next && document.isModified() && document.path().empty() && holdsWork(*next, document.scenario());
}

bool holdsProgram(const NextLesson& next, const Workspace& workspace) {
    const std::shared_ptr<ProgramDocument>& program = workspace.program();
    return next && program && program->isModified() && !hasOwnFiles(*program) && holdsWork(*next, filesOf(*program));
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

/// Whatever else is open has a guard of its own, or nothing to lose.
bool frontHasUnkeptChanges(const Workspace& workspace, const NextLesson& next) {
    if (!differsFromStep(workspace)) return false;
    if (workspace.scenarioIsInFront())
        return workspace.scenarioDocument.isModified() && !holdsScenario(next, workspace);
    return showsStepsProgram(workspace) && !holdsProgram(next, workspace);
}

void discardChanges(Workspace& workspace) {
    if (!showsStepsProgram(workspace)) {
        const auto* held = workspace.lesson.stepContent<StepScenario>();
        workspace.scenarioDocument.moveToUnmodified(held != nullptr ? held->start : Scenario());
        return;
    }
    // A copy that was saved is the person's file now, and the step's start must not become an edit to that.
    if (hasOwnFiles(*workspace.program())) workspace.setProgram(nullptr);
    restartStep(workspace);
}

void askAboutUnkeptChanges(Workspace& workspace, const NextLesson& next, const Action& then) {
    if (workspace.lesson.authoring) bringUnkeptChangesToFront(workspace);
    if (!workspace.lesson.authoring || !frontHasUnkeptChanges(workspace, next)) {
        then(workspace);
        return;
    }
    const Action discard = [then](Workspace& w) {
        discardChanges(w);
        then(w);
    };
    // Undo leads from the solution back to the person's own edits, unless discarding closes their file.
    const bool closesEdits =
        showsStepsProgram(workspace) && hasOwnFiles(*workspace.program()) && workspace.program()->isModified();
    if (showsSolution(workspace) && !closesEdits) {
        discard(workspace);
        return;
    }
    // Keeping is an edit itself, which is what Undo would then take back.
    decltype(Prompt::answers) answers{{"Stay here", nullptr}, {"Discard", discard}};
    if (!next) answers[0] = {"Keep them in the step", [then](Workspace& w) { keepStateInStepThen(w, then); }};
    workspace.dialogue.ask("Unkept changes",
                           fmt::format("What is open differs from step {}.", workspace.lesson.position + 1), answers);
}

/// For edits that the step's question leaves: those behind a program, or to the author's own scenario file.
Action afterGuardingScenario(const NextLesson& next, const Action& then) {
    return [next, then](Workspace& asked) {
        const auto* held = asked.lesson.stepContent<StepScenario>();
        const bool isKept = held != nullptr && asked.scenario() == held->start && asked.scenarioDocument.path().empty();
        if (!asked.lesson.authoring || isKept || holdsScenario(next, asked)) {
            then(asked);
            return;
        }
        guardScenario(asked, [then](Workspace& w) {
            if (w.scenarioDocument.isModified()) {
                if (holdsWork(*w.lesson.lesson, w.scenario())) w.lesson.taken.add(w.scenario());
                w.scenarioDocument.moveToUnmodified(w.scenario());
            }
            then(w);
        });
    };
}

} // namespace

void guardStep(Workspace& workspace, const Action& then) { askAboutUnkeptChanges(workspace, nullptr, then); }

void guardLeavingStep(Workspace& workspace, const Action& then) {
    guardStep(workspace, afterGuardingScenario(nullptr, then));
}

void guardTurningTo(Workspace& workspace, std::size_t position, const Action& then) {
    guardLeavingStep(workspace,
                     [position, then](Workspace& w) { makeRoomFor(w, w.lesson.lesson->steps.at(position), then); });
}

void guardTravelTo(Workspace& workspace, const LessonSession::State& target, const Action& then) {
    const NextLesson next = std::make_shared<const Lesson>(target.lesson);
    const Action travel = [next, then](Workspace& w) {
        if (holdsScenario(next, w)) w.scenarioDocument.moveToUnmodified(w.scenario());
        then(w);
    };
    const Action makeRoom = [next, position = target.position, travel](Workspace& w) {
        if (holdsProgram(next, w)) w.setProgram(nullptr);
        makeRoomFor(w, next->steps[position], travel);
    };
    askAboutUnkeptChanges(workspace, next, afterGuardingScenario(next, makeRoom));
}

} // namespace texelscope
