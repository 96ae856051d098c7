#include "ui/lesson/lesson_panel.hpp"

#include "ui/widgets/panes.hpp"
#include "ui/widgets/typing.hpp"
#include "workspace/lesson/lesson_editing.hpp"
#include "workspace/lesson/lesson_saving.hpp"
#include "workspace/lesson/step_guards.hpp"

#include <cmath>

namespace texelscope {

namespace {

constexpr float largestSlideType = 1.75F;

void drawLessonTitle(Workspace& workspace) {
    const LessonSession& session = workspace.lesson;
    ImGui::AlignTextToFramePadding();
    if (session.authoring) {
        std::string title = session.lesson->title;
        ImGui::SetNextItemWidth(em(22));
        const bool changed = textLine("##title", "Lesson title", title);
        markItem("author.Lesson title");
        const bool continues =
            session.history.canUndo() && session.history.previous().lesson.steps == session.lesson->steps;
        if (changed) editLesson(workspace, [&](Lesson& lesson) { lesson.title = title; }, continues);
    } else {
        heading(printable(session.lesson->title));
    }
    ImGui::SameLine();
    text(fmt::format("{} of {}", session.position + 1, session.lesson->steps.size()), palette().dim);
    markItem("lesson.step", std::to_string(session.position));
    if (session.isModified()) {
        ImGui::SameLine();
        text("not saved", palette().warning);
        markItem("lesson.unsaved");
    }
    // A goal has this button beside it. Here it does not change the strip's height under the pointer.
    if (!session.authoring && session.step()->goal.empty() && differsFromStep(workspace)) {
        ImGui::SameLine();
        if (button("Start again")) restartStep(workspace);
    }
}

void drawLessonHeader(Workspace& workspace) {
    drawLessonTitle(workspace);
    const float needed = buttonWidth("Back") + buttonWidth("Reveal") + buttonWidth("Edit") + buttonWidth("Leave") +
                         3 * ImGui::GetStyle().ItemSpacing.x;
    sameLineIfFits(needed);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - needed);
    drawStepButtons(workspace);
    ImGui::SameLine();
    if (bool authoring = workspace.lesson.authoring;
        toggleButton("Edit##lesson", authoring, "Changes this lesson's steps")) {
        attempt(workspace, [authoring](Workspace& w) {
            requireWhole(*w.lesson.lesson);
            guardLeavingStep(w, [authoring](Workspace& asked) { asked.lesson.authoring = authoring; });
        });
    }
    ImGui::SameLine();
    if (button("Leave")) guardLesson(workspace, [](Workspace& w) { w.lesson = {}; });
}

} // namespace

void LessonPanel::drawWordsBesideCode(Workspace& workspace) {
    const std::string& code = code_.textFor(workspace);
    if (!ImGui::BeginTable("step", code.empty() ? 1 : 2, ImGuiTableFlags_SizingStretchSame)) return;
    ImGui::TableNextColumn();
    drawStepText(workspace);
    drawStepTask(workspace);
    if (!code.empty()) ImGui::TableNextColumn();
    StepCode::draw(code);
    ImGui::EndTable();
}

void LessonPanel::drawStrip(Workspace& workspace, PictureRenderer& renderer, ImRect& rest, bool presenting) {
    const float height = std::clamp(stripHeight_, em(2), std::max(rest.GetHeight() * 0.5F, em(2)));
    drawPane("pane.lesson", fixedPane(rest, ImGuiDir_Up, height), [&] {
        if (!presenting) drawLessonHeader(workspace);
        if (!workspace.lesson.lesson) return;
        if (workspace.lesson.authoring && !presenting) {
            editor_.draw(workspace, renderer);
        } else {
            const Magnifier large(presenting ? 1.25F : 1);
            drawWordsBesideCode(workspace);
        }
        stripHeight_ = heightOfContent();
    });
}

void LessonPanel::drawSlide(Workspace& workspace, const ImRect& area) {
    const LessonStep& step = *workspace.lesson.step();
    const std::tuple fitted{step.text + step.question + step.goal, area.GetWidth(), area.GetHeight()};
    if (std::exchange(slideFitted_, fitted) != fitted) slideType_ = largestSlideType;
    drawPane("pane.lesson", area, [&] {
        const Magnifier large(slideType_);
        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, std::round(em(0.4F)));
        drawStepText(workspace);
        markItem("lesson.text.size", fmt::to_string(em()));
        StepCode::draw(code_.textFor(workspace));
        drawStepTask(workspace);
        const float share = area.GetHeight() / heightOfContent();
        ImGui::PopStyleVar();
        // In steps, since each size costs a font.
        if (share < 1) slideType_ = std::max(std::floor(slideType_ * std::pow(share, 0.75F) * 20 - 0.01F) / 20, 0.9F);
    });
}

} // namespace texelscope
