#include "ui/tabs/values_tab.hpp"

#include "engine/follow_up.hpp"
#include "formats/data/sample_export.hpp"
#include "ui/widgets/run_widgets.hpp"
#include "ui/widgets/widgets.hpp"
#include "workspace/files/saving.hpp"

namespace texelscope {

namespace {

constexpr std::size_t mostCopiedSamples = 1 << 20;

void copySamples(Workspace& workspace, const EvaluationPtr& run) {
    workspace.tasks.start("Cannot copy the samples", [run](Progress*) -> Action {
        return [count = run->coordinates->size(), csv = samplesAsCsv(run->scenario().fetch.function, *run->coordinates,
                                                                     completeOutcome(*run))](Workspace& w) {
            ImGui::SetClipboardText(csv.c_str());
            w.dialogue.status = fmt::format("Copied {} samples", count);
        };
    });
}

} // namespace

void ValuesTab::drawActions(Workspace& workspace, const Scene& scene) {
    const EvaluationPtr& run = scene.samples().evaluationPtr();
    ImGui::BeginDisabled(run->coordinates->size() > mostCopiedSamples);
    if (button("Copy as CSV")) copySamples(workspace, run);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (button("Save samples...")) askToSaveSamples(workspace, run);
    ImGui::SameLine();
    const std::optional<Focus> focus = scene.focus();
    if (button("Go to the fetch in focus") && focus && focus->sample) firstRow_ = *focus->sample;
    ImGui::SameLine();
    text(fmt::format("{} samples from the {}", run->coordinates->size(), originOf(*run)), palette().dim);
}

void ValuesTab::draw(Workspace& workspace, const Scene& scene) {
    const SampleImage& samples = scene.samples();
    if (samples.empty()) return;
    const Evaluation& run = samples.evaluation();
    drawActions(workspace, scene);

    const auto arguments = argumentsOf(run.scenario().fetch.function);
    const std::size_t components = run.outcome.components;
    const FontScope mono(fonts().mono);
    std::string header = fmt::format("{:>8}", "sample");
    for (const Argument& argument : arguments) header += fmt::format(" {:>11}", argument.name);
    for (std::size_t c = 0; c < components; ++c)
        header += fmt::format(" {:>14}", components == 1 ? "value" : fmt::format("value.{}", "xyzw"[c]));
    text(components > 2 ? header : header + "   bits", palette().dim);

    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
    const std::size_t shown = scrollRows(run.coordinates->size(), ImGui::GetTextLineHeightWithSpacing(), firstRow_);
    const float width = ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ScrollbarSize;
    for (std::size_t i = firstRow_; i < firstRow_ + shown; ++i) {
        const Point point = run.coordinates->at(i);
        const Words words = samples.sample(i);
        std::string row = fmt::format("{:>8}", i);
        for (std::size_t k = 0; k < arguments.size(); ++k) row += fmt::format(" {:>11.8g}", point[k]);
        for (std::size_t c = 0; c < components; ++c)
            row += fmt::format(" {:>14}", formatWord(run.outcome.kind, words[c]));
        for (std::size_t c = 0; c < components && components <= 2; ++c) row += fmt::format("   {:08x}", words[c]);
        if (ImGui::Selectable(row.c_str(), scene.view.pinnedSample == i, 0, {width, 0})) {
            scene.view.pinnedSample = i;
            scene.view.probe.reset();
        }
        markItem(fmt::format("values.row{}", i - firstRow_), row);
    }
    ImGui::PopStyleVar();
}

} // namespace texelscope
