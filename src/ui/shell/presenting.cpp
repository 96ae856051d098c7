#include "diagnose/outline.hpp"
#include "ui/shell/shell.hpp"
#include "ui/widgets/panes.hpp"
#include "workspace/lesson/step_code.hpp"

namespace texelscope {

namespace {

/// A pane that the presenter can bring up beside the pictures.
struct PresenterPane {
    Tab tab;
    const char* label;
    ImGuiKey key;
    bool forLabs;
    bool showsResult = true;
};

constexpr auto presenterPanes = std::to_array<PresenterPane>({{Tab::Plot, "Plot", ImGuiKey_P, false},
                                                              {Tab::Fetch, "Inspect", ImGuiKey_I, false},
                                                              {Tab::Code, "Source code", ImGuiKey_S, true, false},
                                                              {Tab::Faults, "Why", ImGuiKey_W, true}});

/// Its key is the label's first letter, which is underlined. Returns whether either was pressed.
bool presenterButton(const char* label, ImGuiKey key, bool isOn, bool enabled = true) {
    ImGui::SameLine();
    ImGui::BeginDisabled(!enabled);
    const bool clicked = button(fmt::format("{}##present", label), isOn);
    ImGui::EndDisabled();
    if (!enabled) return false;
    const ImVec2 start =
        ImGui::GetItemRectMin() + ImGui::GetStyle().FramePadding + ImVec2(0, ImGui::GetFontSize() * 0.92F);
    ImGui::GetWindowDrawList()->AddLine(start, start + ImVec2(ImGui::CalcTextSize(label, label + 1).x, 0),
                                        packed(palette().text), em(0.07F));
    const bool takesKeys = !ImGui::GetIO().WantTextInput && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    return clicked || (takesKeys && ImGui::IsKeyChordPressed(key));
}

} // namespace

/// The step's own, or else the one that tells most about what has been changed or is highlighted.
void Shell::toggleComparison() {
    const auto* step = workspace_.lesson.stepContent<StepScenario>();
    if (compare_.mode() != Comparison::None) compare_.show(Comparison::None);
    else if (step != nullptr && (step->view.compare || step->view.pinned)) compare_.restore(step->view);
    else if (step != nullptr && step->start != workspace_.scenario()) compare_.pin(step->start);
    else if (step != nullptr && step->highlight == FieldId::TextureAddressMode) compare_.show(Comparison::AddressModes);
    else compare_.show(Comparison::Filters);
}

void Shell::drawPresenterBar() {
    const LessonSession& session = workspace_.lesson;
    if (session.lesson) drawStepButtons(workspace_);
    else ImGui::Dummy({0, 0});
    if (workspace_.scenarioIsInFront()) {
        const bool isTexture = workspace_.scenario().lab == Lab::Texture;
        ImGui::SameLine();
        ImGui::Dummy({em(0.5F), 0});
        for (const PresenterPane& pane : presenterPanes) {
            const bool enabled = !session.hidesResult() || !pane.showsResult;
            if ((isTexture || pane.forLabs) &&
                presenterButton(pane.label, pane.key, presenterPane_ == pane.tab, enabled))
                presenterPane_ = presenterPane_ == pane.tab ? std::nullopt : std::optional(pane.tab);
        }
        if (isTexture &&
            presenterButton("Compare", ImGuiKey_C, compare_.mode() != Comparison::None, !session.hidesResult()))
            toggleComparison();
        if (session.lesson && presenterButton("All controls", ImGuiKey_A, presentsEditor_))
            presentsEditor_ = !presentsEditor_;
    }
    if (!session.lesson) return;
    const std::string place = fmt::format("Step {} of {}  \u00B7  {}", session.position + 1,
                                          session.lesson->steps.size(), printable(session.lesson->title));
    ImGui::SameLine(0, em());
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(place.c_str()).x - 2, 0.0F));
    clippedText(place, palette().dim);
    markItem("lesson.step", std::to_string(session.position));
}

void Shell::drawSlideColumn(ImRect& rest) {
    const LessonStep* step = workspace_.lesson.step();
    if (step == nullptr) {
        const ImRect editor =
            sidePane("split.editor", rest, ImGuiDir_Left, workspace_.settings.editorWidth, rest.GetWidth() * 0.42F);
        drawPane("pane.editor", editor, [&] { editor_.draw(workspace_); });
        return;
    }
    ImRect column = fixedPane(rest, ImGuiDir_Left, rest.GetWidth() * 0.47F);
    if (step->missingFile.empty() && presentsEditor_) {
        drawPane("pane.editor", column, [&] { editor_.draw(workspace_); });
        return;
    }
    if (step->missingFile.empty()) {
        const ImRect controls =
            fixedPane(column, ImGuiDir_Down, std::clamp(controlsHeight_, em(), column.GetHeight() * 0.45F));
        drawPane("pane.controls", controls, [&] {
            const Magnifier large(1.2F);
            editor_.drawOnly(workspace_, controlsOfStep(*step));
            controlsHeight_ = heightOfContent();
        });
    }
    lessonPanel_.drawSlide(workspace_, column);
}

void Shell::drawStage(const Scene& shown, ImRect rest) {
    const bool isLab = workspace_.scenario().lab != Lab::Texture;
    const std::vector<Tab> tabs = Tabs::offeredFor(workspace_.scenario().lab);
    // A lesson's step says what is wrong in its own words.
    const bool tellsFaults =
        !presenterPane_ && !shown.isFigure && workspace_.lesson.step() == nullptr && hasFaults(workspace_.findings());
    if (tellsFaults || (presenterPane_ == Tab::Faults && !shown.hidden)) {
        const ImRect findings = fixedPane(
            rest, ImGuiDir_Down, std::clamp(findingsHeight_, em(), rest.GetHeight() * (tellsFaults ? 0.3F : 0.5F)));
        drawPane("pane.tabs", findings, [&] {
            tabs_.findings.draw(workspace_, true);
            findingsHeight_ = heightOfContent();
        });
    } else if (presenterPane_ == Tab::Fetch && !isLab && !shown.hidden) {
        drawPane("pane.fetch", fixedPane(rest, ImGuiDir_Right, std::min(em(15.5F), rest.GetWidth() / 2)),
                 [&] { fetchPanel_.draw(shown); });
    } else if (presenterPane_ && std::ranges::count(tabs, *presenterPane_) != 0 &&
               (!shown.hidden || presenterPane_ == Tab::Code)) {
        drawPane(
            "pane.tabs", fixedPane(rest, ImGuiDir_Down, rest.GetHeight() * 0.56F),
            [&] { tabs_.drawAlone(*presenterPane_, workspace_, shown); }, unscrolled);
    }
    if (isLab) drawPane("pane.lab", rest, [&] { labPane_.draw(shown.latest.get(), shown.hidden, workspace_.consent); });
    else drawPictures(shown, rest);
}

void Shell::drawPresentation(ImRect rest) {
    const ImRect bar = fixedPane(rest, ImGuiDir_Down, ImGui::GetFrameHeight());
    ImGui::SetCursorScreenPos(bar.Min);
    drawPresenterBar();
    if (!workspace_.scenarioIsInFront()) {
        if (workspace_.lesson.lesson) lessonPanel_.drawStrip(workspace_, renderer_, rest, true);
        programView_.drawPlain(workspace_, renderer_, rest);
        return;
    }
    followCues();
    drawSlideColumn(rest);
    if (!preview_) requestRun();
    const LessonStep* step = workspace_.lesson.step();
    if (step != nullptr && !step->missingFile.empty()) drawMissingFile(*step, rest);
    else drawStage(scene(), rest);
}

} // namespace texelscope
