#include "formats/sample_export.hpp"
#include "ui/shell/file_actions.hpp"
#include "ui/shell/panels.hpp"

namespace texelscope {

namespace {

constexpr std::size_t mostCopiedSamples = 1 << 20;

void drawValueActions(Workbench& bench, const Evaluation& run) {
    ImGui::BeginDisabled(run.coordinates->size() > mostCopiedSamples);
    if (button("Copy as CSV")) {
        ImGui::SetClipboardText(
            samplesAsCsv(run.scenario().fetch.function, *run.coordinates, completeOutcome(run)).c_str());
        bench.status = fmt::format("Copied {} samples", run.coordinates->size());
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (button("Save samples...")) askToSaveSamples(bench);
    ImGui::SameLine();
    const std::optional<Focus> focus = bench.focus();
    if (button("Go to the fetch in focus") && focus && focus->sample) bench.tabs.firstValueRow = *focus->sample;
    ImGui::SameLine();
    text(fmt::format("{} samples from the {}", run.coordinates->size(), originOf(run)), palette().dim);
}

} // namespace

void drawValuesTab(Workbench& bench) {
    const SampleImage& samples = bench.results.samples();
    if (samples.empty()) return;
    const Evaluation& run = samples.evaluation();
    drawValueActions(bench, run);

    const auto arguments = argumentsOf(run.scenario().fetch.function);
    const std::size_t components = run.outcome.components;
    const FontScope mono(fonts().mono);
    std::string header = fmt::format("{:>8}", "sample");
    for (const Argument& argument : arguments) header += fmt::format(" {:>11}", argument.name);
    for (std::size_t c = 0; c < components; ++c)
        header += fmt::format(" {:>14}", components == 1 ? "value" : fmt::format("value.{}", "xyzw"[c]));
    text(components > 2 ? header : header + "   bits", palette().dim);

    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
    const std::size_t shown =
        scrollRows(run.coordinates->size(), ImGui::GetTextLineHeightWithSpacing(), bench.tabs.firstValueRow);
    const float width = ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ScrollbarSize;
    for (std::size_t i = bench.tabs.firstValueRow; i < bench.tabs.firstValueRow + shown; ++i) {
        const Point point = run.coordinates->at(i);
        const Words words = samples.sample(i);
        std::string row = fmt::format("{:>8}", i);
        for (std::size_t k = 0; k < arguments.size(); ++k) row += fmt::format(" {:>11.8g}", point[k]);
        for (std::size_t c = 0; c < components; ++c)
            row += fmt::format(" {:>14}", formatWord(run.outcome.kind, words[c]));
        for (std::size_t c = 0; c < components && components <= 2; ++c) row += fmt::format("   {:08x}", words[c]);
        if (ImGui::Selectable(row.c_str(), bench.view.pinnedSample == i, 0, {width, 0})) {
            bench.view.pinnedSample = i;
            bench.view.probe.reset();
        }
        markItem(fmt::format("values.row{}", i - bench.tabs.firstValueRow), row);
    }
    ImGui::PopStyleVar();
}

} // namespace texelscope
