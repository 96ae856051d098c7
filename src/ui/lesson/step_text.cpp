#include "ui/lesson/step_text.hpp"

#include "formats/pages/glossary.hpp"
#include "ui/widgets/panes.hpp"
#include "ui/widgets/rich_text.hpp"
#include "ui/widgets/syntax.hpp"
#include "workspace/lesson/step_code.hpp"
#include "workspace/program/program_document.hpp"

#include <cmath>

namespace texelscope {

namespace {

void drawLinked(Workspace& workspace, const char* name, const std::string& words, const ImVec4& colour,
                std::set<std::string>& linked) {
    if (auto target = drawRichText(withTermsLinked(words, linked), colour))
        workspace.dialogue.manualPlace = std::move(target);
    markItem(name, words);
}

void offerSolutionsKernel(Workspace& workspace, const std::string& kernel) {
    constexpr std::size_t mostShown = 1500;
    if (!button("Let the goal's code run...")) return;
    const char* title = "The goal is judged by code";
    const Action agree = [kernel](Workspace& w) { w.consent.agreedCode.insert(kernel); };
    if (kernel.size() > mostShown)
        workspace.dialogue.ask(title, "It is too long to read here. Choose Show me, and read it in the Kernel tab.",
                               {});
    else
        workspace.dialogue.ask(title, "This kernel came with the lesson, and would run with your rights:\n\n" + kernel,
                               {{"Run it", agree}});
}

void drawGoal(Workspace& workspace, const LessonStep& step, std::set<std::string>& linked) {
    const bool met = goalIsMet(workspace);
    drawLinked(workspace, "lesson.goal.text", (met ? "Done: " : "Goal: ") + step.goal,
               met ? palette().good : palette().warning, linked);
    markItem("lesson.goal", met ? "met" : "open");
    const FontScope plain(fonts().text, 0.8F);
    if (!met && showsStepsProgram(workspace) && workspace.program()->isCurrent() &&
        printsGoalsOutput(*step.program(), *workspace.program()->latest())) {
        paragraph(workspace.program()->hasOverrides()
                      ? "The output is right. Now write the change into the source."
                      : "The output is right, but only by luck: an error remains below.",
                  palette().warning);
        markItem("lesson.goal.almost");
    }
    if (step.hasSolution()) {
        sameLineIfFits(buttonWidth("Show me"));
        ImGui::BeginDisabled(met);
        if (button("Show me")) showSolution(workspace);
        ImGui::EndDisabled();
    }
    // After Show me, so that it does not appear under the pointer that has just clicked there.
    if (differsFromStep(workspace)) {
        sameLineIfFits(buttonWidth("Start again"));
        if (button("Start again")) restartStep(workspace);
    }
    const StepScenario* held = step.scenario();
    if (held == nullptr || !held->solution || !held->expect.empty()) return;
    if (const std::string& kernel = held->solution->kernel.source;
        !kernel.empty() && !workspace.consent.allows(kernel)) {
        ImGui::SameLine();
        offerSolutionsKernel(workspace, kernel);
    }
}

} // namespace

void drawStepText(Workspace& workspace) {
    std::set<std::string> linked;
    drawLinked(workspace, "lesson.text", workspace.lesson.step()->text, palette().text, linked);
}

void drawStepTask(Workspace& workspace) {
    const LessonStep& step = *workspace.lesson.step();
    std::set<std::string> linked;
    withTermsLinked(step.text, linked);
    if (!step.question.empty()) drawLinked(workspace, "lesson.question", step.question, palette().accent, linked);
    // The answer's room is kept, so that nothing moves when it comes.
    if (!step.answer.empty() && workspace.lesson.hidesResult()) drawRichText({{step.answer}}, {});
    else if (!step.answer.empty()) drawLinked(workspace, "lesson.answer", step.answer, palette().good, linked);
    if (!step.goal.empty() && step.missingFile.empty()) drawGoal(workspace, step, linked);
}

void drawStepButtons(Workspace& workspace) {
    const LessonSession& session = workspace.lesson;
    ImGui::BeginDisabled(session.position == 0);
    if (button("Back")) turnToStep(workspace, session.position - 1);
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(session.position + 1 == session.lesson->steps.size() && !session.hidesResult());
    if (button(session.hidesResult() ? "Reveal" : "Next", true)) advanceLesson(workspace);
    ImGui::EndDisabled();
}

void drawMissingFile(const LessonStep& step, const ImRect& area) {
    drawPane("pane.missing", area, [&] {
        paragraph(fmt::format("This step needs {}, which is missing. Put it where the lesson looks for it, and open "
                              "the lesson again. The other steps play without it.",
                              printable(step.missingFile)),
                  palette().warning);
        markItem("lesson.missing", step.missingFile);
    });
}

const std::string& StepCode::textFor(const Workspace& workspace) {
    static const std::string none;
    const LessonStep& step = *workspace.lesson.step();
    if (!step.missingFile.empty()) return none;
    const auto* answer = code_.ask({step, workspace.scenario()},
                                   [](const auto& asked) { return codeOfStep(asked.first, asked.second); });
    return answer != nullptr && answer->key.first == step && answer->value ? *answer->value : none;
}

void StepCode::draw(const std::string& code) {
    if (code.empty()) return;
    const auto widthOfCode = [&] {
        const FontScope mono(fonts().mono);
        return ImGui::CalcTextSize(code.c_str()).x + em(0.2F);
    };
    const ImVec2 padding(em(0.4F), em(0.3F));
    const float room = ImGui::GetContentRegionAvail().x - 2 * padding.x;
    const auto fitsAt = [&](float factor) {
        const Magnifier tried(factor);
        return widthOfCode() <= room;
    };
    // Letters are a whole number of pixels wide, so the width does not follow the size evenly.
    constexpr float step = 1.0F / 32;
    const float smallest = std::min(14 / em(), 1.0F);
    float factor = std::clamp(std::ceil(room / widthOfCode() / step) * step, smallest, 1.0F);
    while (factor - step >= smallest && !fitsAt(factor)) factor -= step;
    const bool fits = fitsAt(factor);
    const Magnifier fit(factor);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, palette().canvas);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, std::round(em(0.12F)));
    const auto lines = static_cast<float>(std::ranges::count(code, '\n') + 1);
    const float lineHeight = [] {
        const FontScope mono(fonts().mono);
        return ImGui::GetTextLineHeightWithSpacing();
    }();
    ImGui::BeginChild("code", {0, lines * lineHeight + 2 * padding.y + (fits ? 0 : ImGui::GetStyle().ScrollbarSize)},
                      ImGuiChildFlags_AlwaysUseWindowPadding,
                      fits ? ImGuiWindowFlags_NoScrollbar : ImGuiWindowFlags_HorizontalScrollbar);
    codeText(code);
    ImGui::EndChild();
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    markItem("lesson.code", code);
    markItem("lesson.code.size", fits ? fmt::to_string(em()) : "0");
}

} // namespace texelscope
