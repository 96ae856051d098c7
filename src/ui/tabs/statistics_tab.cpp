#include "ui/tabs/statistics_tab.hpp"

#include "engine/follow_up.hpp"
#include "ui/widgets/widgets.hpp"

#include <cmath>

namespace texelscope {

namespace {

constexpr std::size_t histogramBins = 96;

double binWidthOf(const ComponentStatistics& all) {
    return all.max > all.min ? (all.max - all.min) / histogramBins : 1;
}

/// For each component, its bins' counts and then its mean.
std::vector<std::vector<double>> histogramsOf(const Outcome& outcome) {
    const ComponentStatistics all = outcome.statistics.overall();
    std::vector histograms(outcome.components, std::vector<double>(histogramBins + 1));
    for (std::size_t i = 0; i < outcome.words.size(); ++i) {
        const double value = wordValue(outcome.kind, outcome.words[i]);
        if (!std::isfinite(value)) continue;
        std::vector<double>& bins = histograms[i % outcome.components];
        ++bins[std::min(static_cast<std::size_t>((value - all.min) / binWidthOf(all)), histogramBins - 1)];
        bins.back() += value / static_cast<double>(outcome.statistics.samples -
                                                   outcome.statistics.components[i % outcome.components].nonFinite);
    }
    return histograms;
}

void drawStatisticsTable(const Statistics& statistics, const std::vector<std::vector<double>>& histograms) {
    if (!ImGui::BeginTable("statistics", 6, ImGuiTableFlags_RowBg,
                           {std::min(em(25), ImGui::GetContentRegionAvail().x * 0.6F), 0}))
        return;
    for (const char* title : {"Channel", "Min", "Max", "Mean", "Zeros", "NaN, inf"}) ImGui::TableSetupColumn(title);
    ImGui::TableHeadersRow();
    for (std::size_t c = 0; c < statistics.components.size(); ++c) {
        const ComponentStatistics& s = statistics.components[c];
        const auto finite = [&](double value) { return s.min <= s.max ? shortNumber(value) : "none"; };
        const std::array<std::string, 6> cells{std::string(1, "xyzw"[c]),
                                               finite(s.min),
                                               finite(s.max),
                                               c < histograms.size() ? finite(histograms[c].back()) : "",
                                               std::to_string(s.zeros),
                                               std::to_string(s.nonFinite)};
        for (std::size_t i = 0; i < cells.size(); ++i) {
            ImGui::TableNextColumn();
            text(cells[i], i == 0 && statistics.components.size() > 1 ? categoryColour(c) : palette().text);
            markItem(fmt::format("statistics.{}.{}", c, i), cells[i]);
        }
    }
    ImGui::EndTable();
}

} // namespace

void StatisticsTab::draw(const Scene& scene) {
    if (scene.samples().empty()) return;
    const EvaluationPtr& run = scene.samples().evaluationPtr();
    // Only this tab needs every sample on the host, so only it pays for that.
    const auto* answer =
        histograms_.ask(run, [](const EvaluationPtr& of) { return histogramsOf(completeOutcome(*of)); });
    if (answer != nullptr && !answer->value) paragraph(capitalized(answer->error), palette().warning);
    const Histograms histograms = answer != nullptr ? answer->value.value_or(Histograms()) : Histograms();
    drawStatisticsTable(run->outcome.statistics, histograms);
    ImGui::SameLine();
    const ComponentStatistics all = run->outcome.statistics.overall();
    if (all.min > all.max || !ImPlot::BeginPlot("##histogram", {-1, -1}, ImPlotFlags_CanvasOnly)) return;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
    std::vector<double> centres(histogramBins);
    for (std::size_t i = 0; i < histogramBins; ++i)
        centres[i] = all.min + (static_cast<double>(i) + 0.5) * binWidthOf(all);
    for (std::size_t c = 0; c < histograms.size(); ++c) {
        const int solo = scene.view.display.solo;
        if (solo >= 0 && solo < std::ssize(histograms) ? !std::cmp_equal(c, solo) : c == 3) continue;
        ImPlot::SetNextFillStyle(histograms.size() == 1 ? palette().accent : categoryColour(c), 0.6F);
        ImPlot::SetNextLineStyle({0, 0, 0, 0});
        ImPlot::PlotBars(fmt::format("##{}", c).c_str(), centres.data(), histograms[c].data(), histogramBins,
                         binWidthOf(all));
    }
    ImPlot::EndPlot();
}

} // namespace texelscope
