#include "workspace/lesson_session.hpp"

#include "workspace/workspace.hpp"

namespace texelscope {
namespace {

constexpr std::size_t valuesInNewGoal = 16;

/// Empty until the open scenario has run.
std::span<const double> currentValues(const Workspace& workspace) {
    return workspace.runIsCurrent() ? workspace.runs.ofDocument()->leadingValues : std::span<const double>();
}

} // namespace

bool LessonSession::hidesResult() const { return lesson && !step()->question.empty() && !revealed && !authoring; }

std::size_t LessonSession::valuesNeeded() const {
    if (!lesson) return 0;
    return std::max(step()->goal.empty() ? 0 : step()->expect.size(), authoring ? valuesInNewGoal : 0);
}

void startLesson(Workspace& workspace, Lesson lesson) {
    workspace.lesson = {.lesson = lesson, .saved = std::move(lesson)};
    workspace.replace(Document());
    goToStep(workspace, 0);
}

void goToStep(Workspace& workspace, std::size_t position) {
    LessonSession& session = workspace.lesson;
    if (!session.lesson || position >= session.lesson->steps.size()) return;
    const LessonStep& next = session.lesson->steps[position];
    // A lesson's own states are no work to save; edits on top of one stay within reach of undo.
    if (workspace.document.isModified() || workspace.document.canUndo()) workspace.document.adopt(next.scenario);
    else workspace.replace(Document(next.scenario));
    session.position = position;
    session.revealed = false;
    workspace.cues.newPicture = true;
    workspace.cues.reveal = next.highlight;
    workspace.cues.topic = Topic::Diagnosis;
}

void advanceLesson(Workspace& workspace) {
    if (workspace.lesson.hidesResult()) workspace.lesson.revealed = true;
    else goToStep(workspace, workspace.lesson.position + 1);
}

bool goalIsMet(const Workspace& workspace) {
    const LessonStep* step = workspace.lesson.step();
    // Undefined code can return the right numbers by luck.
    return step != nullptr && meetsExpectation(step->expect, currentValues(workspace)) &&
           !hasErrors(workspace.findings());
}

void addLessonStep(Workspace& workspace) {
    LessonSession& session = workspace.lesson;
    if (session.lesson) ++session.position;
    else session = {Lesson{"My lesson"}};
    std::vector<LessonStep>& steps = session.lesson->steps;
    steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(session.position),
                 LessonStep{.scenario = workspace.scenario()});
    session.authoring = true;
}

void deleteLessonStep(Workspace& workspace) {
    LessonSession& session = workspace.lesson;
    if (!session.lesson || session.lesson->steps.size() < 2) return;
    std::vector<LessonStep>& steps = session.lesson->steps;
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(session.position));
    goToStep(workspace, std::min(session.position, steps.size() - 1));
}

void makeResultTheGoal(Workspace& workspace) {
    const std::span<const double> values = currentValues(workspace);
    if (!workspace.lesson.lesson || values.empty()) return;
    LessonStep& step = workspace.lesson.lesson->steps[workspace.lesson.position];
    step.expect.assign(values.begin(), values.end());
    step.expect.resize(std::min(values.size(), valuesInNewGoal));
    step.solution = workspace.scenario();
    if (step.goal.empty()) step.goal = "Make the result right.";
}

} // namespace texelscope
