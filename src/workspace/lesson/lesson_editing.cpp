#include "workspace/lesson/lesson_editing.hpp"

#include "workspace/program/programs.hpp"

namespace texelscope {

namespace {

/// The author's own, so they need no further consent if they have run.
ProgramFiles openProgramFiles(Workspace& workspace) {
    ProgramSession& session = *workspace.program;
    if (session.isRecording())
        refuse("a trace cannot be a step. Open the program's source, or one of its textures as a scenario");
    const CheckOptions& options = session.options();
    if (!options.arguments.empty() || !options.build.definitions.empty() || !options.build.includeFolders.empty() ||
        !options.input.value_or("").empty())
        refuse("a step keeps a program's files, but not its arguments, macros, header folders or input. Write those "
               "into the source");
    ProgramFiles files;
    for (const auto& [name, text] : session.text().texts()) {
        files[nameInProgram(name, options.build.files[0])] = text;
        if (session.isAgreed()) workspace.consent.agreedCode.insert(text);
    }
    return files;
}

/// The words of `step` with what is open. A goal stays only while the step is of the same kind.
LessonStep withOpenState(Workspace& workspace, LessonStep step) {
    if (workspace.showsProgram == step.program.empty())
        step = {.text = step.text, .question = step.question, .answer = step.answer, .code = step.code};
    step.finding.clear();
    if (step.goal.empty()) step.expect.clear();
    if (workspace.showsProgram) {
        step.program = openProgramFiles(workspace);
        return step;
    }
    step.scenario = workspace.scenario();
    step.view = workspace.currentView();
    workspace.lesson.viewAtStart = step.view;
    return step;
}

/// What has no file of its own is now the lesson's to save. A program gives way to the step's copy, so that solving
/// the exercise cannot change the author's file.
void handOverToLesson(Workspace& workspace) {
    if (workspace.showsProgram) {
        workspace.program.reset();
        goToStep(workspace, workspace.lesson.position);
    } else if (workspace.document.path().empty() && workspace.document.isModified()) {
        workspace.document.adopt(Scenario(workspace.scenario()));
    }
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

/// With no `keep`, the author can only give the changes up or stay.
void askAboutUnkeptChanges(Workspace& workspace, const Action& then, const Action& keep) {
    // Whatever else is open has a guard of its own, or nothing to lose.
    const bool hasEdits = workspace.showsProgram ? showsStepsProgram(workspace) : workspace.document.isModified();
    if (!workspace.lesson.authoring || !hasEdits || !differsFromStep(workspace)) {
        then(workspace);
        return;
    }
    const auto discard = [then](Workspace& w) {
        if (w.showsProgram) restartStep(w);
        else w.document.adopt(w.lesson.step()->scenario);
        then(w);
    };
    const bool isSolution = workspace.showsProgram
                                ? workspace.program->text().texts() == workspace.lesson.step()->solvedProgram
                                : workspace.scenario() == workspace.lesson.step()->solution;
    if (isSolution) {
        discard(workspace);
        return;
    }
    Prompt prompt{"Changes that the step does not have",
                  fmt::format("What is open differs from step {}.", workspace.lesson.position + 1),
                  {{"Discard", discard}, {"Cancel", nullptr}}};
    if (keep) prompt.answers.emplace(prompt.answers.begin(), "Keep them in the step", keep);
    workspace.dialogue.prompts.push_back(std::move(prompt));
}

using History = std::vector<LessonSession::State> LessonSession::*;

void travelInHistory(Workspace& workspace, History from, History to) {
    if ((workspace.lesson.*from).empty()) return;
    const auto travel = [from, to](Workspace& w) {
        LessonSession& session = w.lesson;
        if ((session.*from).empty()) return;
        const LessonSession::State state = (session.*from).back();
        (session.*from).pop_back();
        (session.*to).push_back({*std::exchange(session.lesson, state.lesson), session.position});
        goToStep(w, state.position);
    };
    // Keeping is an edit itself, which is what would then be undone.
    askAboutUnkeptChanges(workspace, travel, nullptr);
}

} // namespace

void editLesson(Workspace& workspace, const std::function<void(Lesson&)>& edit, bool continues) {
    constexpr std::size_t mostSteps = 200;
    LessonSession& session = workspace.lesson;
    requireWhole(*session.lesson);
    Lesson before = *session.lesson;
    edit(*session.lesson);
    if (before == *session.lesson) return;
    session.redone.clear();
    if (!continues || session.undone.empty()) session.undone.push_back({std::move(before), session.position});
    if (session.undone.size() > mostSteps) session.undone.erase(session.undone.begin());
}

void addLessonStep(Workspace& workspace) {
    LessonSession& session = workspace.lesson;
    const LessonStep step = withOpenState(workspace, {});
    if (session.lesson) insertStep(workspace, step);
    else session.lesson = Lesson{"My lesson", {step}};
    session.authoring = true;
    handOverToLesson(workspace);
}

void keepStateInStep(Workspace& workspace) {
    replaceStep(workspace, withOpenState(workspace, *workspace.lesson.step()));
    handOverToLesson(workspace);
}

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
    const LessonSession& session = workspace.lesson;
    if (!session.lesson || session.lesson->steps.size() < 2) return;
    editLesson(workspace, [&](Lesson& lesson) {
        lesson.steps.erase(lesson.steps.begin() + static_cast<std::ptrdiff_t>(session.position));
    });
    goToStep(workspace, std::min(session.position, session.lesson->steps.size() - 1));
}

void makeResultTheGoal(Workspace& workspace) {
    LessonStep step = *workspace.lesson.step();
    if (workspace.showsProgram == step.program.empty())
        refuse("this step has a {}, so its goal must be one too", step.program.empty() ? "scenario" : "program");
    if (workspace.showsProgram) {
        const ProgramRunPtr& run = workspace.program->latest();
        if (!workspace.program->isCurrent() || !run->result.run)
            refuse("the program's output becomes the goal, so run it first");
        step.output = run->result.run->output;
        step.solvedProgram = openProgramFiles(workspace);
        if (!programMeetsGoal(step, *run))
            refuse("this program still has a fault or a live descriptor, so no student could meet that goal");
    } else {
        const EvaluationPtr& run = workspace.runs.ofDocument();
        if (!workspace.runIsCurrent() || !run->error.empty()) refuse("there is no result yet to make the goal");
        if (hasErrors(run->findings)) refuse("this scenario has an error, and a goal is met only with none");
        step.expect.clear();
        step.solution = workspace.scenario();
    }
    if (step.goal.empty()) step.goal = "Make the result right.";
    replaceStep(workspace, step);
    if (workspace.showsProgram) handOverToLesson(workspace);
    else goToStep(workspace, workspace.lesson.position);
    workspace.dialogue.status = "That result is now the goal, and the step is back at its start";
}

void removeGoal(Workspace& workspace) {
    LessonStep step = *workspace.lesson.step();
    step.goal = step.output = {};
    step.expect.clear();
    step.solution.reset();
    step.solvedProgram.clear();
    replaceStep(workspace, step);
}

void undoLessonEdit(Workspace& workspace) {
    travelInHistory(workspace, &LessonSession::undone, &LessonSession::redone);
}
void redoLessonEdit(Workspace& workspace) {
    travelInHistory(workspace, &LessonSession::redone, &LessonSession::undone);
}

bool differsFromStep(const Workspace& workspace) {
    const LessonStep& step = *workspace.lesson.step();
    if (!workspace.showsProgram) return !step.program.empty() || workspace.scenario() != step.scenario;
    const SourceTexts& texts = workspace.program->text().texts();
    return !showsStepsProgram(workspace) ||
           !std::ranges::is_permutation(texts, step.program, {}, &SourceTexts::value_type::second,
                                        &ProgramFiles::value_type::second);
}

bool viewDiffersFromStep(const Workspace& workspace) {
    const std::optional<View>& start = workspace.lesson.viewAtStart;
    if (!start || workspace.showsProgram) return false;
    View now = workspace.currentView();
    // The first two follow the pointer, and the plot takes its range only once its curve is in.
    now.sourceSlice = start->sourceSlice;
    now.level = start->level;
    if (now.plotRange == workspace.lesson.step()->view.plotRange) now.plotRange = start->plotRange;
    return now != *start;
}

void guardStep(Workspace& workspace, const Action& then) {
    askAboutUnkeptChanges(workspace, then, [then](Workspace& w) {
        keepStateInStep(w);
        then(w);
    });
}

} // namespace texelscope
