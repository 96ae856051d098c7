#include "ui/lesson/step_strip.hpp"

#include "ui/widgets/widgets.hpp"
#include "workspace/lesson/lesson_editing.hpp"

namespace texelscope {

namespace {

constexpr const char* draggedStep = "step";

/// The step that was dropped on the last item.
std::optional<std::size_t> exchangeDraggedStep(std::size_t index) {
    if (ImGui::BeginDragDropSource()) {
        ImGui::SetDragDropPayload(draggedStep, &index, sizeof index);
        text(fmt::format("Step {}", index + 1));
        ImGui::EndDragDropSource();
    }
    if (!ImGui::BeginDragDropTarget()) return std::nullopt;
    const ImGuiPayload* dropped = ImGui::AcceptDragDropPayload(draggedStep);
    std::optional<std::size_t> from;
    if (dropped != nullptr) std::memcpy(&from.emplace(), dropped->Data, sizeof index);
    ImGui::EndDragDropTarget();
    return from;
}

} // namespace

void StepStrip::makeThumbnails(const Lesson& lesson) {
    std::erase_if(made_, [&](const Made& made) {
        return std::ranges::none_of(lesson.steps, [&](const LessonStep& step) {
            return step.scenario() != nullptr && step.scenario()->start == made.scenario;
        });
    });
    const auto make = [this](const Scenario& scenario) { return thumbnailOf(engine_, scenario); };
    const auto* answer = wanted_ ? maker_.ask(*wanted_, make) : nullptr;
    if (answer == nullptr || answer->key != wanted_) return;
    made_.emplace_back(answer->key).view.show(answer->value.value_or(Thumbnail()));
    wanted_.reset();
    maker_.forget();
}

void StepStrip::drawCard(PictureRenderer& renderer, const LessonStep& step, std::size_t index, bool isOpen) {
    const ImRect card(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    const float margin = em(0.25F);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImVec4& plain = ImGui::IsItemHovered() ? palette().controlHover : palette().control;
    draw.AddRectFilled(card.Min, card.Max, packed(isOpen ? palette().accentFill : plain), margin);
    const ImRect room(card.Min + ImVec2(margin, margin), card.Max - ImVec2(margin, em(1.05F)));
    const FontScope small(fonts().text, 0.82F);
    const std::string label = fmt::format("{}  {}", index + 1, printable(step.text.substr(0, 80)));
    const ImVec2 end = card.Max - ImVec2(margin, 0);
    ImGui::RenderTextEllipsis(&draw, {room.Min.x, room.Max.y + em(0.1F)}, end, end.x, label.data(),
                              label.data() + label.size(), nullptr);
    const StepScenario* held = step.scenario();
    if (held == nullptr) drawTag(room.GetCenter(), {0.5F, 0.5F}, "program", palette().dim);
    else if (const auto found = std::ranges::find(made_, held->start, &Made::scenario); found != made_.end())
        markArea(fmt::format("step.thumbnail{}", index), found->view.draw(renderer, room, margin));
    else if (!wanted_) wanted_ = held->start;
}

void StepStrip::draw(Workspace& workspace, PictureRenderer& renderer) {
    const LessonSession& session = workspace.lesson;
    makeThumbnails(*session.lesson);
    const ImVec2 card(em(7.5F), em(3.5F));
    const std::size_t count = session.lesson->steps.size();
    const bool scrolls =
        static_cast<float>(count) * (card.x + ImGui::GetStyle().ItemSpacing.x) > ImGui::GetContentRegionAvail().x;
    ImGui::BeginChild("steps", {0, card.y + (scrolls ? ImGui::GetStyle().ScrollbarSize + 2 : 0)}, 0,
                      scrolls ? ImGuiWindowFlags_HorizontalScrollbar : 0);
    Action chosen;
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0) ImGui::SameLine();
        const std::string name = fmt::format("step.card{}", i);
        if (ImGui::InvisibleButton(name.c_str(), card, ImGuiButtonFlags_EnableNav))
            chosen = [i](Workspace& w) { turnToStep(w, i); };
        markItem(name, session.lesson->steps[i].text);
        if (i == session.position && std::exchange(scrolledTo_, i) != i) ImGui::ScrollToItem();
        if (ImGui::IsItemVisible()) drawCard(renderer, session.lesson->steps[i], i, i == session.position);
        if (const auto from = exchangeDraggedStep(i)) chosen = [from, i](Workspace& w) { moveLessonStep(w, *from, i); };
    }
    ImGui::EndChild();
    // Asked in this frame, so that the window knows that it has work to wait for.
    if (wanted_) maker_.prepare(*wanted_, [this](const Scenario& scenario) { return thumbnailOf(engine_, scenario); });
    attempt(workspace, chosen);
}

} // namespace texelscope
