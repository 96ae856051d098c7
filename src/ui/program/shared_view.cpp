#include "ui/program/shared_view.hpp"

#include "ui/views/view_support.hpp"

#include <fmt/ranges.h>
#include <set>

namespace texelscope {

namespace {

/// An element is as wide as the narrowest access, since a struct is read member by member.
AccessChart chartOf(const SharedChart& chart, std::size_t variable) {
    AccessChart drawn;
    int element = std::numeric_limits<int>::max();
    for (const SharedTouch& touch : chart.touches.view()) {
        drawn.threads = std::max(drawn.threads, touch.thread + 1);
        if (touch.variable == variable) element = std::clamp<int>(touch.bytes, 1, element);
    }
    drawn.arraySize = static_cast<int>(chart.variables[variable].bytes) / element;
    for (const SharedTouch& touch : chart.touches.view()) {
        if (touch.variable == variable)
            drawn.accesses.push_back(
                {touch.thread, touch.offset / element, touch.phase, touch.writes, touch.hazard, touch.caller});
    }
    return drawn;
}

std::string labelOf(const SharedArray& array) { return array.name.empty() ? "the dynamic shared memory" : array.name; }

} // namespace

void SharedView::turnToFirstHazard(const SharedChart& chart) {
    const std::span touches = chart.touches.view();
    const auto hazard =
        std::ranges::find_if(touches, [](const SharedTouch& touch) { return touch.hazard != SharedHazard::None; });
    const SharedTouch& first = hazard != touches.end() ? *hazard : touches[0];
    constexpr int threadsBefore = 8;
    variable_ = first.variable;
    phase_ = first.phase;
    firstThread_ = std::max(first.thread - threadsBefore, 0);
}

void SharedView::chooseVariable(const SharedChart& chart) {
    ImGui::SetNextItemWidth(std::min(buttonWidth(labelOf(chart.variables[variable_])) + em(1.5F), em(14)));
    if (!ImGui::BeginCombo("##variable", asLabel(labelOf(chart.variables[variable_])).c_str())) return;
    std::set<std::size_t> used;
    for (const SharedTouch& touch : chart.touches.view()) used.insert(touch.variable);
    for (const std::size_t variable : used) {
        ImGui::PushID(static_cast<int>(variable));
        if (ImGui::Selectable(asLabel(labelOf(chart.variables[variable])).c_str(), variable == variable_))
            variable_ = variable;
        ImGui::PopID();
    }
    ImGui::EndCombo();
}

void SharedView::draw(const ProgramScene& scene) {
    const std::vector<SharedChart>& charts = scene.result.detail.charts;
    if (charts.empty()) {
        paragraph(scene.program.isRecording()
                      ? "A trace does not keep the shared accesses. Open the source to see them."
                      : "No recorded launch used shared memory.",
                  palette().dim);
        return;
    }
    const auto picked = std::ranges::find(charts, scene.pick.launch.value_or(0), &SharedChart::launch);
    const SharedChart& chart = picked != charts.end() ? *picked : charts[0];
    run_ = scene.program.latest();
    if (std::exchange(shown_, &chart) != &chart || variable_ >= chart.variables.size()) turnToFirstHazard(chart);
    chooseVariable(chart);
    const std::size_t phases = chart.touches.view().back().phase + 1U;
    scrubber("shared.phase", phase_, phases, phase_ == 0 ? "from the start" : fmt::format("after barrier {}", phase_),
             em(9));
    ImGui::SameLine();
    text(fmt::format("launch {}, block ({}){}", chart.launch, fmt::join(chart.block, ", "),
                     chart.isCut ? ", its first accesses" : ""),
         palette().dim);
    const AccessChart drawn = chartOf(chart, variable_);
    const ChartedAccess* hovered =
        drawAccessChart(drawn, static_cast<int>(phase_), chooseThreads(firstThread_, drawn.threads));
    if (hovered == nullptr) return;
    const SourceLine line = chart.callers.at(hovered->caller).line();
    ImGui::BeginTooltip();
    text(fmt::format("Thread {} {} element {} at {}", hovered->thread, hovered->write ? "writes" : "reads",
                     hovered->index, scene.nameOf(line)));
    ImGui::EndTooltip();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) scene.goTo(line);
}

} // namespace texelscope
