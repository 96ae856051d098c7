#include "ui/shell/lesson_panel.hpp"

#include "scenario/fields.hpp"
#include "ui/widgets/panes.hpp"
#include "workspace/saving.hpp"

namespace texelscope {

namespace {

void drawGoal(Workspace& workspace, const LessonStep& step) {
    const bool met = goalIsMet(workspace);
    ImGui::AlignTextToFramePadding();
    paragraph((met ? "Done: " : "Goal: ") + step.goal, met ? palette().good : palette().warning);
    markItem("lesson.goal", met ? "met" : "open");
    if (met || !step.solution) return;
    sameLineIfFits(buttonWidth("Show me"));
    if (button("Show me")) workspace.document.apply(*step.solution);
}

void drawAuthoring(Workspace& workspace, Lesson& lesson) {
    LessonStep& step = lesson.steps[workspace.lesson.position];
    const auto input = [&](const char* hint, std::string& value, float share) {
        ImGui::SetNextItemWidth(share < 1 ? ImGui::GetContentRegionAvail().x * share : -FLT_MIN);
        ImGui::InputTextWithHint(fmt::format("##{}", hint).c_str(), hint, &value);
        markItem(fmt::format("author.{}", hint));
        if (share < 1) ImGui::SameLine();
    };
    input("Lesson title", lesson.title, 0.3F);
    input("What this step says", step.text, 1);
    input("A question to predict", step.question, 0.5F);
    input("Its answer", step.answer, 1);
    ImGui::SetNextItemWidth(em(12));
    if (ImGui::BeginCombo("##highlight",
                          step.highlight ? std::string(keyOf(*step.highlight)).c_str() : "Highlight nothing")) {
        if (ImGui::Selectable("Highlight nothing")) step.highlight.reset();
        for (const Field& field : allFields()) {
            if (ImGui::Selectable(std::string(field.key).c_str())) step.highlight = field.id;
        }
        ImGui::EndCombo();
    }
    ImGui::SameLine();
    if (step.expect.empty()) ImGui::NewLine();
    else input("The goal, in words", step.goal, 1);
    if (button("Add current state as a step", true)) {
        addLessonStep(workspace);
        return;
    }
    sameLineIfFits(buttonWidth("Use it for this step"));
    if (button("Use it for this step")) step.scenario = workspace.scenario();
    sameLineIfFits(buttonWidth("Make it this step's goal"));
    if (button("Make it this step's goal")) makeResultTheGoal(workspace);
    sameLineIfFits(buttonWidth("Delete step"));
    if (lesson.steps.size() > 1 && button("Delete step")) deleteLessonStep(workspace);
    sameLineIfFits(buttonWidth("Save lesson..."));
    if (button("Save lesson...")) askToSaveLesson(workspace);
}

void drawNavigation(Workspace& workspace, const Lesson& lesson) {
    LessonSession& state = workspace.lesson;
    ImGui::AlignTextToFramePadding();
    heading(lesson.title);
    ImGui::SameLine();
    text(fmt::format("{} of {}", state.position + 1, lesson.steps.size()), palette().dim);
    markItem("lesson.step", std::to_string(state.position));
    const char* forward = workspace.lesson.hidesResult() ? "Reveal" : "Next";
    const float needed = buttonWidth("Back") + buttonWidth("Reveal") + buttonWidth("Edit") + buttonWidth("Leave") +
                         3 * ImGui::GetStyle().ItemSpacing.x;
    sameLineIfFits(needed);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - needed);
    ImGui::BeginDisabled(state.position == 0);
    if (button("Back")) goToStep(workspace, state.position - 1);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(state.position + 1 == lesson.steps.size() && !workspace.lesson.hidesResult());
    if (button(forward, true)) advanceLesson(workspace);
    ImGui::EndDisabled();
    ImGui::SameLine();
    toggleButton("Edit##lesson", state.authoring, "Changes this lesson's steps");
    ImGui::SameLine();
    if (button("Leave")) guardLesson(workspace, [](Workspace& w) { w.lesson = {}; });
}

void drawStep(Workspace& workspace) {
    if (workspace.lesson.lesson) drawNavigation(workspace, *workspace.lesson.lesson);
    if (!workspace.lesson.lesson) return;
    if (workspace.lesson.authoring) {
        drawAuthoring(workspace, *workspace.lesson.lesson);
        return;
    }
    const LessonStep& step = *workspace.lesson.step();
    paragraph(step.text);
    markItem("lesson.text", step.text);
    if (!step.question.empty()) paragraph(step.question, palette().accent);
    if (!step.answer.empty() && !workspace.lesson.hidesResult()) paragraph(step.answer, palette().good);
    if (!step.goal.empty()) drawGoal(workspace, step);
}

} // namespace

void LessonPanel::draw(Workspace& workspace, ImRect& rest) {
    const float height = std::clamp(height_, em(2), std::max(rest.GetHeight() * 0.5F, em(2)));
    drawPane("pane.lesson", fixedPane(rest, ImGuiDir_Up, height), [&] {
        drawStep(workspace);
        height_ =
            std::ceil(ImGui::GetCursorPosY() + ImGui::GetStyle().WindowPadding.y - ImGui::GetStyle().ItemSpacing.y + 1);
    });
}

} // namespace texelscope
