#include "scenario/fields.hpp"
#include "ui/shell/file_actions.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

std::vector<double> firstValues(const Workbench& bench, std::size_t count) {
    const EvaluationPtr& run = bench.documentRun;
    if (!run || !run->error.empty() || run->scenario() != bench.scenario()) return {};
    std::vector<double> values;
    if (run->lab) {
        for (std::size_t i = 0; i < std::min(count, run->lab->values.size()) && run->lab->isDefined(i); ++i)
            values.push_back(run->lab->values[i]);
        return values;
    }
    const SampleImage& samples = bench.results.samples();
    const std::size_t components = run->outcome.components;
    if (samples.evaluationPtr() != run) return {};
    for (std::size_t i = 0; i < std::min(count, run->coordinates->size() * components); ++i)
        values.push_back(sampleValues(samples, i / components)[i % components]);
    return values;
}

void drawGoal(Workbench& bench, const LessonStep& step) {
    // Undefined code can return the right numbers by luck.
    const bool met =
        meetsExpectation(step.expect, firstValues(bench, step.expect.size())) && !hasErrors(bench.findings());
    ImGui::AlignTextToFramePadding();
    paragraph((met ? "Done: " : "Goal: ") + step.goal, met ? palette().good : palette().warning);
    markItem("lesson.goal", met ? "met" : "open");
    if (met || !step.solution) return;
    sameLineIfFits(buttonWidth("Show me"));
    if (button("Show me")) bench.apply(*step.solution);
}

void drawAuthoring(Workbench& bench, Lesson& lesson) {
    LessonStep& step = lesson.steps[bench.lesson.step];
    const LessonStep before = step;
    const auto input = [&](const char* hint, std::string& value, float share) {
        ImGui::SetNextItemWidth(share < 1 ? ImGui::GetContentRegionAvail().x * share : -FLT_MIN);
        const bool changed = ImGui::InputTextWithHint(fmt::format("##{}", hint).c_str(), hint, &value);
        markItem(fmt::format("author.{}", hint));
        if (share < 1) ImGui::SameLine();
        return changed;
    };
    bench.lesson.modified = input("Lesson title", lesson.title, 0.3F) || bench.lesson.modified;
    input("What this step says", step.text, 1);
    input("A question to predict", step.question, 0.5F);
    input("Its answer", step.answer, 1);
    ImGui::SetNextItemWidth(em(12));
    if (ImGui::BeginCombo("##highlight", step.highlight.empty() ? "Highlight nothing" : step.highlight.c_str())) {
        if (ImGui::Selectable("Highlight nothing")) step.highlight.clear();
        for (const Field& field : allFields()) {
            if (ImGui::Selectable(std::string(field.key).c_str())) step.highlight = field.key;
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    if (step.expect.empty()) ImGui::NewLine();
    else input("The goal, in words", step.goal, 1);
    if (button("Add current state as a step", true)) {
        bench.lesson.modified = bench.lesson.modified || step != before;
        addLessonStep(bench);
        return;
    }
    sameLineIfFits(buttonWidth("Use it for this step"));
    if (button("Use it for this step")) step.scenario = bench.scenario();
    sameLineIfFits(buttonWidth("Make it this step's goal"));
    if (const std::vector<double> values = firstValues(bench, 16);
        button("Make it this step's goal") && !values.empty()) {
        step.expect = values;
        step.solution = bench.scenario();
        if (step.goal.empty()) step.goal = "Make the result right.";
    }
    bench.lesson.modified = bench.lesson.modified || step != before;
    sameLineIfFits(buttonWidth("Delete step"));
    if (lesson.steps.size() > 1 && button("Delete step")) {
        lesson.steps.erase(lesson.steps.begin() + static_cast<std::ptrdiff_t>(bench.lesson.step));
        bench.lesson.step = std::min(bench.lesson.step, lesson.steps.size() - 1);
        bench.lesson.modified = true;
    }
    sameLineIfFits(buttonWidth("Save lesson..."));
    if (button("Save lesson...")) askToSaveLesson(bench);
}

void drawNavigation(Workbench& bench, const Lesson& lesson) {
    LessonState& state = bench.lesson;
    ImGui::AlignTextToFramePadding();
    heading(lesson.title);
    ImGui::SameLine();
    text(fmt::format("{} of {}", state.step + 1, lesson.steps.size()), palette().dim);
    markItem("lesson.step", std::to_string(state.step));
    const char* forward = bench.resultHidden() ? "Reveal" : "Next";
    const float needed = buttonWidth("Back") + buttonWidth("Reveal") + buttonWidth("Edit") + buttonWidth("Leave") +
                         3 * ImGui::GetStyle().ItemSpacing.x;
    sameLineIfFits(needed);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - needed);
    ImGui::BeginDisabled(state.step == 0);
    if (button("Back")) goToStep(bench, state.step - 1);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(state.step + 1 == lesson.steps.size() && !bench.resultHidden());
    if (button(forward, true)) advanceLesson(bench);
    ImGui::EndDisabled();
    ImGui::SameLine();
    toggleButton("Edit##lesson", state.authoring, "Changes this lesson's steps");
    ImGui::SameLine();
    if (button("Leave")) guardLesson(bench, [](Workbench& b) { b.lesson = {}; });
}

} // namespace

void startLesson(Workbench& bench, Lesson lesson) {
    bench.lesson = {std::move(lesson)};
    bench.replace(Document());
    goToStep(bench, 0);
}

void goToStep(Workbench& bench, std::size_t step) {
    if (!bench.lesson.lesson || step >= bench.lesson.lesson->steps.size()) return;
    const LessonStep& next = bench.lesson.lesson->steps[step];
    // A lesson's own states are no work to save; edits on top of one stay within reach of undo.
    if (bench.document.isModified() || bench.document.canUndo()) bench.document.adopt(next.scenario);
    else bench.replace(Document(next.scenario));
    bench.lesson.step = step;
    bench.lesson.revealed = false;
    bench.view.resultCamera = bench.view.sourceCamera = {};
    bench.editor.reveal = next.highlight;
    bench.tabs.wanted = "Findings";
}

void advanceLesson(Workbench& bench) {
    if (bench.resultHidden()) bench.lesson.revealed = true;
    else goToStep(bench, bench.lesson.step + 1);
}

void addLessonStep(Workbench& bench) {
    LessonState& state = bench.lesson;
    if (!state.lesson) state = {Lesson{"My lesson"}};
    std::vector<LessonStep>& steps = state.lesson->steps;
    state.step = steps.empty() ? 0 : state.step + 1;
    steps.insert(steps.begin() + static_cast<std::ptrdiff_t>(state.step), LessonStep{.scenario = bench.scenario()});
    state.authoring = state.modified = true;
}

void drawLessonPanel(Workbench& bench) {
    if (bench.lesson.lesson) drawNavigation(bench, *bench.lesson.lesson);
    if (!bench.lesson.lesson) return;
    if (bench.lesson.authoring) {
        drawAuthoring(bench, *bench.lesson.lesson);
        return;
    }
    const LessonStep& step = *bench.lessonStep();
    paragraph(step.text);
    markItem("lesson.text", step.text);
    if (!step.question.empty()) paragraph(step.question, palette().accent);
    if (!step.answer.empty() && !bench.resultHidden()) paragraph(step.answer, palette().good);
    if (!step.goal.empty()) drawGoal(bench, step);
}

} // namespace texelscope
