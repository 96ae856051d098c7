#include "ui/views/display_choices.hpp"

#include "ui/widgets/widgets.hpp"

#include <cmath>

namespace texelscope {

namespace {

constexpr std::size_t histogramBins = 96;

double binWidthOf(const ComponentStatistics& all) {
    return all.max > all.min ? (all.max - all.min) / histogramBins : 1;
}

void drawStatisticsTable(const Statistics& statistics, const Histograms& histograms) {
    if (!ImGui::BeginTable("statistics", 6, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchProp,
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

void drawColourChoices(Display& display, ValueRange range) {
    heading("Colour map");
    constexpr auto maps = std::to_array<std::string_view>({"Viridis", "Plasma", "Grey", "Diverging"});
    auto map = static_cast<std::size_t>(display.map);
    if (segmented("map", maps, map)) display.map = static_cast<ColourMap>(map);

    heading("Range");
    bool automatic = !display.manualRange;
    if (ImGui::Checkbox("Automatic", &automatic)) display.manualRange = automatic ? std::nullopt : std::optional(range);
    markItem("range.automatic");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(em(9));
    if (ImGui::DragFloat2("##range", range.data(), std::abs(range[1] - range[0]) / 200, 0, 0, "%.4g") &&
        range[0] != range[1])
        display.manualRange = range;

    heading("Overlays");
    ImGui::Checkbox("Zero, in blue", &display.markZero);
    markItem("overlay.zero");
    ImGui::Checkbox("NaN, in magenta", &display.markNan);
    ImGui::Checkbox("Infinity, in cyan", &display.markInfinity);
}

void drawChannelChoice(Display& display, std::size_t channels) {
    if (channels < 2) return;
    constexpr auto names = std::to_array<std::string_view>({"RGB", "x", "y", "z", "w"});
    std::size_t chosen = display.solo < 0 ? 0 : static_cast<std::size_t>(display.solo) + 1;
    sameLineIfFits(em(1.4F) * static_cast<float>(channels + 2));
    if (segmented("channel", std::span(names).first(channels + 1), chosen)) display.solo = static_cast<int>(chosen) - 1;
    tooltip("Shows one channel alone");
}

void popupButton(const std::string& label, const std::function<void()>& content, const std::string& name) {
    const std::string shown = label.substr(0, label.find("###"));
    sameLineIfFits(buttonWidth(shown));
    if (button(label)) ImGui::OpenPopup(label.c_str());
    if (!name.empty()) markItem(name, shown);
    if (!ImGui::IsPopupOpen(label.c_str())) return;
    // Under the button, unless the screen ends too soon.
    const ImVec2 corner(ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + em(0.2F));
    const ImGuiWindow* const last =
        ImGui::FindWindowByName(fmt::format("##Popup_{:08x}", ImGui::GetID(label.c_str())).c_str());
    ImGui::SetNextWindowPos(last != nullptr ? ImMax(ImMin(corner, ImGui::GetIO().DisplaySize - last->Size), {0, 0})
                                            : corner);
    if (!ImGui::BeginPopup(label.c_str())) return;
    content();
    ImGui::EndPopup();
}

Histograms histogramsOf(const Statistics& statistics, std::size_t count,
                        const std::function<double(std::size_t)>& valueAt) {
    const ComponentStatistics all = statistics.overall();
    const std::size_t components = statistics.components.size();
    Histograms histograms(components, std::vector<double>(histogramBins + 1));
    for (std::size_t i = 0; i < count; ++i) {
        const double value = valueAt(i);
        if (!std::isfinite(value)) continue;
        std::vector<double>& bins = histograms[i % components];
        ++bins[std::min(static_cast<std::size_t>((value - all.min) / binWidthOf(all)), histogramBins - 1)];
        bins.back() +=
            value / static_cast<double>(statistics.samples - statistics.components[i % components].nonFinite);
    }
    return histograms;
}

void drawStatistics(const Statistics& statistics, const Histograms& histograms, const Display& display) {
    drawStatisticsTable(statistics, histograms);
    ImGui::SameLine();
    const ComponentStatistics all = statistics.overall();
    if (all.min > all.max || !ImPlot::BeginPlot("##histogram", {-1, -1}, ImPlotFlags_CanvasOnly)) return;
    ImPlot::SetupAxes(nullptr, nullptr, ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
    std::vector<double> centres(histogramBins);
    for (std::size_t i = 0; i < histogramBins; ++i)
        centres[i] = all.min + (static_cast<double>(i) + 0.5) * binWidthOf(all);
    for (std::size_t c = 0; c < histograms.size(); ++c) {
        const int solo = display.solo;
        if (solo >= 0 && solo < std::ssize(histograms) ? !std::cmp_equal(c, solo) : c == 3) continue;
        ImPlot::SetNextFillStyle(histograms.size() == 1 ? palette().accent : categoryColour(c), 0.6F);
        ImPlot::SetNextLineStyle({0, 0, 0, 0});
        ImPlot::PlotBars(fmt::format("##{}", c).c_str(), centres.data(), histograms[c].data(), histogramBins,
                         binWidthOf(all));
    }
    ImPlot::EndPlot();
}

} // namespace texelscope
