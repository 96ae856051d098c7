#include "workspace/lesson/lesson_undo.hpp"

#include "workspace/lesson/step_guards.hpp"
#include "workspace/program/programs.hpp"

#include <ranges>

namespace texelscope {

namespace {

/// A step of the present lesson at which the change from `other` can be seen. The author may have turned away since.
std::size_t placeOfChange(const LessonSession& session, const Lesson& other) {
    const std::vector<LessonStep>& steps = session.lesson->steps;
    const auto first = static_cast<std::size_t>(std::ranges::mismatch(steps, other.steps).in1 - steps.begin());
    const bool isMoved = steps.size() == other.steps.size() && steps[session.position] != other.steps[session.position];
    return steps == other.steps || isMoved ? session.position : std::min(first, steps.size() - 1);
}

void undoOnce(Workspace& workspace) {
    LessonSession& session = workspace.lesson;
    if (!session.history.canUndo()) return;
    const std::size_t place = placeOfChange(session, session.history.previous().lesson);
    LessonSession::State state = session.history.undo({*session.lesson, place});
    session.lesson = std::move(state.lesson);
    session.undidLessonLast = true;
    goToStep(workspace, state.position);
}

void redoOnce(Workspace& workspace) {
    LessonSession& session = workspace.lesson;
    if (!session.history.canRedo()) return;
    const LessonSession::State& next = session.history.next();
    // A step is added after the one that is open, and never as the first.
    const bool addsStep = next.lesson.steps.size() > session.lesson->steps.size();
    const std::size_t place = addsStep ? next.position - 1 : placeOfChange(session, next.lesson);
    LessonSession::State state = session.history.redo({*session.lesson, place});
    session.lesson = std::move(state.lesson);
    goToStep(workspace, state.position);
}

void giveBack(Workspace& workspace, const Scenario& scenario) {
    workspace.scenarioDocument.moveToNewWork(scenario);
    workspace.bringToFront(workspace.scenarioDocument);
}

/// As edits to the step's own copy, unless they are another program's, or would run with no consent there.
void giveBack(Workspace& workspace, const ProgramFiles& files) {
    const bool areEdits = showsStepsProgram(workspace) &&
                          std::ranges::equal(std::views::keys(files), std::views::keys(workspace.lesson.opened.files));
    if (areEdits && (!workspace.program()->isAgreed() || workspace.consent.allowsAll(files)))
        workspace.program()->replaceTexts(files);
    else openUnsavedProgram(workspace, files);
}

bool undoesLesson(const Workspace& workspace) {
    return workspace.lesson.authoring && (!differsFromStep(workspace) || !workspace.front().canUndo());
}

bool redoesLesson(const Workspace& workspace) {
    const LessonSession& session = workspace.lesson;
    return session.authoring && session.history.canRedo() && (session.undidLessonLast || !workspace.front().canRedo());
}

} // namespace

void undoLessonEdit(Workspace& workspace) {
    const LessonSession& session = workspace.lesson;
    if (!session.history.canUndo()) return;
    const std::optional<Work> lost = session.taken.lostBetween(*session.lesson, session.history.previous().lesson);
    const Action undo = [lost](Workspace& w) {
        undoOnce(w);
        if (lost) std::visit([&](const auto& work) { giveBack(w, work); }, *lost);
    };
    const bool needsRoom = lost && std::holds_alternative<ProgramFiles>(*lost);
    guardTravelTo(workspace, session.history.previous(),
                  needsRoom ? [undo](Workspace& w) { closeProgram(w, undo); } : undo);
}

void redoLessonEdit(Workspace& workspace) {
    if (workspace.lesson.history.canRedo()) guardTravelTo(workspace, workspace.lesson.history.next(), redoOnce);
}

bool canUndoShown(const Workspace& workspace) {
    return undoesLesson(workspace) ? workspace.lesson.history.canUndo() : workspace.front().canUndo();
}

bool canRedoShown(const Workspace& workspace) { return redoesLesson(workspace) || workspace.front().canRedo(); }

void undoShown(Workspace& workspace) {
    if (undoesLesson(workspace)) {
        undoLessonEdit(workspace);
        return;
    }
    workspace.front().undo();
    workspace.lesson.undidLessonLast = false;
}

void redoShown(Workspace& workspace) {
    if (redoesLesson(workspace)) redoLessonEdit(workspace);
    else workspace.front().redo();
}

} // namespace texelscope
