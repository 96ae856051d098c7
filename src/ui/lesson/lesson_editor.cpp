#include "ui/lesson/lesson_editor.hpp"

#include "scenario/fields/fields.hpp"
#include "ui/widgets/typing.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/lesson/lesson_undo.hpp"
#include "workspace/lesson/step_guards.hpp"

namespace texelscope {

namespace {

void offerAction(Workspace& workspace, const char* label, const char* help, const Action& action, bool enabled = true,
                 bool primary = false) {
    ImGui::BeginDisabled(!enabled);
    const bool pressed = button(label, primary);
    ImGui::EndDisabled();
    tooltip(help);
    if (pressed) attempt(workspace, action);
}

void drawStepActions(Workspace& workspace) {
    const LessonSession& session = workspace.lesson;
    const std::size_t at = session.position;
    const std::size_t count = session.lesson->steps.size();
    const auto next = [&](const char* label, const char* help, const Action& action, bool enabled = true,
                          bool primary = false) {
        sameLineIfFits(buttonWidth(label));
        offerAction(workspace, label, help, action, enabled, primary);
    };
    const bool differs = differsFromStep(workspace);
    const bool viewDiffers = viewDiffersFromStep(workspace);
    offerAction(workspace, "Add as a new step", "Puts what is open, as it is shown, after this step", addLessonStep,
                true, true);
    next("Keep in this step", "Replaces this step's scenario and view, or its program, with what is open",
         keepStateInStep, true, differs || viewDiffers);
    next("Duplicate", "", duplicateLessonStep);
    next("Earlier", "Or drag its picture", [at](Workspace& w) { moveLessonStep(w, at, at - 1); }, at > 0);
    next("Later", "Or drag its picture", [at](Workspace& w) { moveLessonStep(w, at, at + 1); }, at + 1 < count);
    next("Delete step", "", deleteLessonStep, count > 1);
    next("Undo##lesson", "Takes back the last change to the lesson", undoLessonEdit, session.history.canUndo());
    next("Redo##lesson", "", redoLessonEdit, session.history.canRedo());
    next("Save lesson", "Ctrl+S. The Lessons menu also saves one file to hand out, and a web page",
         [](Workspace& w) { saveOpenLesson(w); });
    if (!differs && !viewDiffers) return;
    const std::string_view remark = differs ? "Changes not kept in this step" : "This view is not the step's yet";
    sameLineIfFits(buttonWidth(remark));
    text(remark, palette().warning);
    markItem("author.differs");
}

void drawControlChoice(Workspace& workspace, const StepScenario& step) {
    const auto highlight = [&](std::optional<FieldId> id) {
        editLesson(workspace,
                   [&](Lesson& lesson) { lesson.steps[workspace.lesson.position].scenario()->highlight = id; });
    };
    ImGui::SetNextItemWidth(em(13));
    const std::string shown =
        step.highlight ? fmt::format("Highlight {}", info(*step.highlight).label) : "Highlight no control";
    if (!ImGui::BeginCombo("##highlight", shown.c_str(), ImGuiComboFlags_HeightLarge)) {
        markItem("author.highlight.open");
        return;
    }
    if (ImGui::Selectable("Highlight no control")) highlight(std::nullopt);
    for (const Field& field : allFields()) {
        const std::optional<Lab> lab = info(field.group).lab;
        if (lab != step.start.lab || !field.shown(field, step.start)) continue;
        if (ImGui::Selectable(fmt::format("{}: {}##{}", info(field.group).title, field.label, field.key).c_str(),
                              step.highlight == field.id))
            highlight(field.id);
        markItem(fmt::format("author.highlight={}", field.key));
    }
    ImGui::EndCombo();
}

} // namespace

void LessonEditor::drawText(Workspace& workspace, const char* hint, std::string LessonStep::* part, ImVec2 size) {
    const std::size_t position = workspace.lesson.position;
    std::string value = workspace.lesson.step()->*part;
    const std::string name = fmt::format("##{}{}", hint, position);
    const bool isCode = part == &LessonStep::code;
    bool changed = false;
    {
        const FontScope font(isCode ? fonts().mono : fonts().text);
        ImGui::SetNextItemWidth(size.x);
        changed = size.y > 0 ? textArea(name.c_str(), value, size, isCode ? 0 : ImGuiInputTextFlags_WordWrap)
                             : textLine(name.c_str(), hint, value);
    }
    markItem(fmt::format("author.{}", hint), value);
    if (size.y > 0 && value.empty() && !ImGui::IsItemActive()) {
        // The box is a window of its own, which would cover what this one draws.
        const ImVec2 corner = ImGui::GetItemRectMin() + ImGui::GetStyle().FramePadding;
        ImGui::GetCurrentWindow()->DC.ChildWindows.back()->DrawList->AddText(corner, packed(palette().dim), hint);
    }
    if (changed)
        editLesson(
            workspace, [&](Lesson& lesson) { lesson.steps[position].*part = value; },
            std::exchange(typingIn_, name) == name);
    if (!ImGui::IsItemActive() && typingIn_ == name) typingIn_.clear();
}

void LessonEditor::drawGoalRow(Workspace& workspace) {
    if (const auto* held = workspace.lesson.stepContent<StepScenario>()) {
        drawControlChoice(workspace, *held);
        ImGui::SameLine();
    }
    offerAction(workspace, "Make it this step's goal",
                "Change what is open until it is right, and then press this. A student must reach the same result",
                makeResultTheGoal);
    const LessonStep step = *workspace.lesson.step();
    if (step.goal.empty() && !step.hasSolution()) return;
    ImGui::SameLine();
    offerAction(
        workspace, "Show the solution", "Opens it, to look at or to add as the next step",
        [](Workspace& w) { guardStep(w, showSolution); }, step.hasSolution());
    ImGui::SameLine();
    offerAction(workspace, "Remove the goal", "", removeGoal);
    ImGui::SameLine();
    drawText(workspace, "The goal, in words", &LessonStep::goal, {-FLT_MIN, 0});
    const StepScenario* held = step.scenario();
    const bool holds = held != nullptr ? judge_.isMet(*held, held->start, workspace.consent)
                                       : step.program()->start == step.program()->solution ||
                                             (!differsFromStep(workspace) && goalIsMet(workspace));
    if (!holds) return;
    severityIcon(Severity::Warning);
    ImGui::SameLine();
    paragraph("This goal is met before the student does anything: the step starts with the same result.",
              palette().warning);
    markItem("author.goalHolds");
}

void LessonEditor::draw(Workspace& workspace, PictureRenderer& renderer) {
    strip_.draw(workspace, renderer);
    drawStepActions(workspace);
    const ImVec2 gap = ImGui::GetStyle().ItemSpacing;
    const ImVec2 box((ImGui::GetContentRegionAvail().x - 2 * gap.x) / 3, em(4.4F));
    drawText(workspace, "What this step says", &LessonStep::text, box);
    ImGui::SameLine();
    ImGui::BeginGroup();
    drawText(workspace, "A question to predict", &LessonStep::question, {box.x, 0});
    drawText(workspace, "Its answer", &LessonStep::answer, {box.x, box.y - ImGui::GetFrameHeightWithSpacing()});
    ImGui::EndGroup();
    ImGui::SameLine();
    drawText(workspace, "Code to show", &LessonStep::code, box);
    tooltip("Left empty, the step shows the lines that its highlighted control decides");
    drawGoalRow(workspace);
}

} // namespace texelscope
