#include "workspace/lesson/lesson_session.hpp"

#include "formats/lessons/examples.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/program/programs.hpp"

namespace texelscope {

namespace {

bool hasOpenCopyOf(const Workspace& workspace, const ProgramFiles& files) {
    const LessonSession::OpenedProgram& opened = workspace.lesson.opened;
    return workspace.program && opened.session.lock() == workspace.program && opened.files == files;
}

std::string nameAfter(const Renamings& renamed, const std::string& name) {
    return renamed.contains(name) ? renamed.at(name) : name;
}

void replaceStepsTexts(Workspace& workspace, const ProgramFiles& files) {
    SourceTexts texts;
    for (const auto& [name, text] : files) texts[nameAfter(workspace.lesson.opened.savedAs, name)] = text;
    // The lesson's own code runs once, as it did when the step was opened.
    if (workspace.program->whyOnlyAskedRuns().empty()) workspace.program->replaceTexts(texts);
    else workspace.program->reloadTexts(texts);
}

void openStepsProgram(Workspace& workspace, const ProgramFiles& files) {
    if (hasOpenCopyOf(workspace, files)) {
        workspace.showsProgram = true;
        return;
    }
    CheckOptions options{.build = {.edited = files}};
    for (const auto& [name, text] : files) options.build.files.push_back(name);
    std::ranges::stable_partition(options.build.files, isSourceFile);
    std::ranges::stable_partition(options.build.files, [](const std::string& name) { return name.ends_with(".cu"); });
    openProgram(workspace, options, [files](Workspace& w) {
        w.lesson.opened = {files, w.program};
        w.program->text().takeAsGiven();
        const bool isAgreed =
            std::ranges::all_of(files, [&](const auto& file) { return w.consent.allows(file.second); });
        if (!w.program->isAgreed() && (isAgreed || isExampleProgram(files))) w.program->run();
    });
}

} // namespace

bool LessonSession::hidesResult() const { return lesson && !step()->question.empty() && !revealed && !authoring; }

void startLesson(Workspace& workspace, Lesson lesson) {
    workspace.lesson = {.lesson = lesson, .saved = std::move(lesson)};
    workspace.replace(Document());
    goToStep(workspace, 0);
}

void goToStep(Workspace& workspace, std::size_t position) {
    LessonSession& session = workspace.lesson;
    if (!session.lesson || position >= session.lesson->steps.size()) return;
    const LessonStep& next = session.lesson->steps[position];
    session.position = position;
    session.revealed = false;
    session.viewAtStart.reset();
    workspace.showsProgram = false;
    if (!next.program.empty()) {
        openStepsProgram(workspace, next.program);
        return;
    }
    // A lesson's own states are no work to save; edits on top of one stay within reach of undo.
    if (workspace.document.isModified() || workspace.document.canUndo()) workspace.document.adopt(next.scenario);
    else workspace.replace(Document(next.scenario));
    const std::string& kernel = next.scenario.kernel.source;
    workspace.cues.newPicture = true;
    workspace.cues.reveal = next.highlight;
    workspace.cues.view = next.view;
    workspace.cues.topic = kernel.empty() || workspace.consent.allows(kernel) ? Topic::Diagnosis : Topic::OwnKernel;
}

void turnToStep(Workspace& workspace, std::size_t position) {
    if (!workspace.lesson.lesson || position >= workspace.lesson.lesson->steps.size()) return;
    guardStep(workspace, [position](Workspace& asked) {
        const ProgramFiles& files = asked.lesson.lesson->steps[position].program;
        if (files.empty() || hasOpenCopyOf(asked, files)) {
            goToStep(asked, position);
            return;
        }
        guardProgram(asked, [position](Workspace& w) {
            w.program.reset();
            goToStep(w, position);
        });
    });
}

void advanceLesson(Workspace& workspace) {
    if (workspace.lesson.hidesResult()) workspace.lesson.revealed = true;
    else turnToStep(workspace, workspace.lesson.position + 1);
}

void restartStep(Workspace& workspace) {
    const LessonStep& step = *workspace.lesson.step();
    if (showsStepsProgram(workspace)) replaceStepsTexts(workspace, step.program);
    else if (step.program.empty() && !workspace.showsProgram) workspace.document.apply(step.scenario);
    else goToStep(workspace, workspace.lesson.position);
}

void followSavedProgram(Workspace& workspace, const ProgramSession& old, const Renamings& renamed) {
    LessonSession::OpenedProgram& opened = workspace.lesson.opened;
    if (opened.session.lock().get() != &old) return;
    opened.session = workspace.program;
    for (const auto& [name, text] : opened.files)
        opened.savedAs[name] = nameAfter(renamed, nameAfter(opened.savedAs, name));
}

bool showsStepsProgram(const Workspace& workspace) {
    const LessonStep* step = workspace.lesson.step();
    return step != nullptr && workspace.showsProgram && hasOpenCopyOf(workspace, step->program);
}

bool goalIsMet(Workspace& workspace) {
    const LessonStep* step = workspace.lesson.step();
    if (step == nullptr) return false;
    if (step->program.empty()) return workspace.judge.isMet(*step, workspace.scenario(), workspace.consent);
    return showsStepsProgram(workspace) && workspace.program->isCurrent() &&
           programMeetsGoal(*step, *workspace.program->latest());
}

void showSolution(Workspace& workspace) {
    const LessonStep& step = *workspace.lesson.step();
    if (step.solution) {
        workspace.document.apply(*step.solution);
        return;
    }
    const Action replace = [solved = step.solvedProgram](Workspace& w) {
        if (showsStepsProgram(w)) replaceStepsTexts(w, solved);
    };
    // An example runs unasked, so code that came with it has not been agreed to.
    if (!isExampleProgram(step.program) || isExampleProgram(step.solvedProgram) || workspace.consent.allCode)
        replace(workspace);
    else
        workspace.dialogue.prompts.push_back(
            {"The solution is code",
             "It came with the lesson, and would run with your rights, as any program that you compile does.",
             {{"Run it", replace}, {"Cancel", nullptr}}});
}

bool isExampleProgram(const ProgramFiles& files) {
    if (files.size() != 1) return false;
    const auto& [name, text] = *files.begin();
    return std::ranges::count(exampleNames(), name) != 0 &&
           (text == exampleText(name, false) || text == exampleText(name, true));
}

std::vector<std::string> codeIn(Lesson lesson) {
    std::vector<std::string> code;
    for (const Scenario* scenario : scenariosOf(lesson)) {
        if (!scenario->kernel.source.empty()) code.push_back(scenario->kernel.source);
    }
    for (const LessonStep& step : lesson.steps) {
        for (const ProgramFiles* files : {&step.program, &step.solvedProgram}) {
            if (isExampleProgram(*files)) continue;
            for (const auto& [name, text] : *files) code.push_back(text);
        }
    }
    return code;
}

} // namespace texelscope
