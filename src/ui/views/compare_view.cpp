#include "ui/views/compare_view.hpp"

#include "scenario/fields/fields.hpp"
#include "ui/views/view_support.hpp"
#include "ui/widgets/handle.hpp"

namespace texelscope {

namespace {

/// For samples that the open scenario does not have.
void probeSamples(const Scene& scene, const Canvas& canvas, const Tile& tile, const Coordinates& coordinates) {
    if (const auto cell = canvas.clicked() ? tile.cellAt(*canvas.mouse()) : std::nullopt) {
        scene.view.probe =
            coordinates.at(std::min(tile.first + (*cell)[1] * tile.cells[0] + (*cell)[0], coordinates.size() - 1));
        scene.view.pinnedSample.reset();
    }
    if (!scene.view.probe || coordinates.isList()) return;
    const auto indexAlong = [&](std::size_t k) {
        return static_cast<double>(std::ranges::find(coordinates.axis(k), (*scene.view.probe)[k]) -
                                   coordinates.axis(k).begin());
    };
    const ImRect cell = canvas.cellRect(tile, indexAlong(0), indexAlong(1));
    if (indexAlong(0) >= static_cast<double>(tile.cells[0])) return;
    for (const auto& [colour, thickness] : {std::pair(IM_COL32_BLACK, 0.28F), std::pair(IM_COL32_WHITE, 0.12F)})
        ImGui::GetWindowDrawList()->AddRect(cell.Min - ImVec2(2, 2), cell.Max + ImVec2(2, 2), colour, 0, 0,
                                            em(thickness));
}

void drawVariant(const Scene& scene, const std::string& label, const SampleImage& samples,
                 const SampleImage* subtracted, const ValueRange& range, ImVec2 size) {
    const Evaluation& run = samples.evaluation();
    const std::vector<Tile> tiles = resultTiles(run, scene.view, size);
    CanvasOptions options = resultCanvasOptions(run, scene.view, tiles);
    options.rulers = false;
    const Call* failure = run.firstFailure();
    ImGui::BeginChild(label.c_str(), size, 0, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    clippedText(failure != nullptr ? label + ": " + failure->status : label,
                failure != nullptr ? palette().error : palette().text);
    std::optional<Canvas> drawing(std::in_place, ("compare." + label).c_str(), ImGui::GetContentRegionAvail(),
                                  scene.view.resultCamera, options);
    const Canvas& canvas = *drawing;
    const Picture picture{.image = &samples.image(),
                          .subtracted = subtracted != nullptr ? &subtracted->image() : nullptr,
                          .end = run.coordinates->size(),
                          .range = range,
                          .display = scene.view.display};
    for (const Tile& tile : tiles) {
        canvas.drawTile(scene.renderer, tile, picture, [&](std::size_t index) {
            std::array<double, 4> values = sampleValues(samples, index);
            for (std::size_t c = 0; subtracted != nullptr && c < 4; ++c)
                values[c] = std::abs(values[c] - sampleValues(*subtracted, index)[c]);
            return values;
        });
        if (!scene.samples().empty() && scene.samples().evaluation().outcome.shape == run.outcome.shape)
            pickSamples(scene, canvas, tile, run.coordinates->size());
        else probeSamples(scene, canvas, tile, *run.coordinates);
    }
    drawing.reset();
    ImGui::EndChild();
}

/// Probes the sample, and turns the pictures to it.
void jumpTo(ViewState& view, const Evaluation& run, std::size_t sample) {
    const auto [width, height, slices] = run.coordinates->shape();
    view.probe = run.coordinates->at(sample);
    view.pinnedSample.reset();
    view.allSlices = false;
    view.resultSlice = sample / (width * height);
    const Tile tile = resultTiles(run, view, {1, 1})[0];
    const std::size_t row = (sample - tile.first) / tile.cells[0];
    constexpr double samplesInView = 40;
    view.resultCamera = {tile.cellCorner(static_cast<double>((sample - tile.first) % tile.cells[0]) + 0.5,
                                         static_cast<double>(row) + 0.5),
                         std::abs(tile.to[0] - tile.from[0]) *
                             std::min(samplesInView / static_cast<double>(tile.cells[0]), 1.0)};
}

void drawErrorHistogram(const ErrorStudy& study) {
    if (!ImPlot::BeginPlot("##errors", {-1, em(5.5F)}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) return;
    const double width = 2 * study.largest / static_cast<double>(study.histogram.size());
    auto middles = study.histogram;
    for (std::size_t i = 0; i < middles.size(); ++i)
        middles[i] = -study.largest + (static_cast<double>(i) + 0.5) * width;
    ImPlot::SetupAxes(nullptr, "values", 0, ImPlotAxisFlags_NoGridLines);
    ImPlot::SetupAxisLimits(ImAxis_X1, -1.25 * study.largest, 1.25 * study.largest, ImPlotCond_Always);
    ImPlot::SetupAxisFormat(ImAxis_X1, "%.3g");
    ImPlot::SetupAxisTicks(ImAxis_X1, -study.largest, study.largest, 5);
    // The worst errors are the rarest, and would not show on an even scale.
    const double most = std::ranges::max(study.histogram);
    ImPlot::SetupAxisScale(ImAxis_Y1, ImPlotScale_Log10);
    ImPlot::SetupAxisLimits(ImAxis_Y1, 0.3, 3 * most, ImPlotCond_Always);
    ImPlot::SetupAxisFormat(ImAxis_Y1, "%.0f");
    ImPlot::SetupAxisTicks(ImAxis_Y1, 1, most, 2);
    ImPlot::SetNextFillStyle(palette().accent);
    ImPlot::SetNextLineStyle(palette().accent, 0);
    ImPlot::PlotBars("##counts", middles.data(), study.histogram.data(), static_cast<int>(middles.size()), 0.9 * width);
    markArea("compare.histogram", {ImPlot::GetPlotPos(), ImPlot::GetPlotPos() + ImPlot::GetPlotSize()});
    ImPlot::EndPlot();
}

} // namespace

void CompareView::pin(const Scenario& scenario) {
    pinned_ = scenario;
    mode_ = Comparison::Pinned;
}

void CompareView::keepIn(View& view) const {
    if (mode_ == Comparison::None) return;
    view.compare = mode_;
    view.compareStyle = style_;
    view.compareAllOver = spreads_;
    if (showSecond_) view.compareFlipped = true;
    if (mode_ == Comparison::Pinned) view.pinned = pinned_;
}

void CompareView::restore(const View& view) {
    mode_ = view.compare.value_or(view.pinned ? Comparison::Pinned : Comparison::None);
    style_ = view.compareStyle.value_or(Style::SideBySide);
    spreads_ = view.compareAllOver;
    showSecond_ = view.compareFlipped.value_or(false);
    pinned_ = view.pinned.value_or(Scenario());
}

bool CompareView::spreadsSamples(const Scenario& open) const {
    return spreads_.value_or(open.fetch.points.empty() && kernelTransform(open).moved == 0);
}

void CompareView::update(const Request& request) {
    if (mode_ == Comparison::None) {
        results_.forget();
        shown_.reset();
        images_.clear();
        return;
    }
    Request wanted = request;
    if (mode_ == Comparison::HardwareAndExact && spreadsSamples(request.scenario))
        wanted.scenario = withTellingCoordinates(request.scenario);
    const auto* answer = results_.ask({mode_, wanted, pinned_}, [this](const Question& asked) {
        return std::make_shared<const ComparisonResult>(
            runComparison(engine_, asked.mode, asked.request, asked.pinned));
    });
    if (answer == nullptr || (answer->value && *answer->value == shown_)) return;
    problem_ = answer->error;
    shown_ = answer->value.value_or(nullptr);
    if (!shown_) return;
    images_.resize(shown_->variants.size());
    auto image = images_.begin();
    try {
        for (const Variant& variant : shown_->variants) {
            if (variant.evaluation.error.empty() && !variant.evaluation.lab)
                image->show(EvaluationPtr(shown_, &variant.evaluation));
            else image = images_.emplace(images_.erase(image));
            ++image;
        }
    } catch (const UserError& error) {
        problem_ = error.what();
    }
}

void CompareView::drawControls(const Scene& scene, const ComparisonResult& result, const Scenario& open) {
    if (result.variants.size() == 2) {
        constexpr auto styles = std::to_array<std::string_view>({"Side by side", "Flip", "Difference"});
        auto style = static_cast<std::size_t>(style_);
        ImGui::SameLine();
        if (segmented("compare.style", styles, style)) style_ = static_cast<Style>(style);
        if (style_ == Style::Flip) {
            ImGui::SameLine();
            if (button("Swap") || (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_X, false)))
                showSecond_ = !showSecond_;
            tooltip("Shows the other one (X)");
        }
    }
    if (result.difference && result.difference->largest > 0) {
        const Evaluation& run = result.variants[0].evaluation;
        sameLineIfFits(buttonWidth("Go to the worst"));
        if (button("Go to the worst")) {
            jumpTo(scene.view, run, result.difference->worst / run.outcome.components);
            if (run.outcome.components > 1)
                scene.view.display.solo = static_cast<int>(result.difference->worst % run.outcome.components);
        }
    }
    if (mode_ != Comparison::HardwareAndExact) return;
    sameLineIfFits(em(13));
    std::size_t spreads = spreadsSamples(open) ? 0 : 1;
    if (segmented("compare.at", std::to_array<std::string_view>({"All over it", "At my samples"}), spreads))
        spreads_ = spreads == 0;
    tooltip("A regular grid may land only on weights that the hardware holds exactly, so the first choice samples the "
            "whole texture at uneven steps");
}

void CompareView::drawSummary(const ComparisonResult& result, const Scenario& open) const {
    std::string summary;
    if (const auto& study = result.difference) {
        summary = study->differing == 0
                      ? "No value differs."
                      : fmt::format("{} values differ, by up to {:.4g}. The RMS over all {} is {:.4g}.",
                                    study->differing, study->largest, study->compared, study->rms);
    } else if (result.variants.size() == 2) {
        summary = "The two results differ in shape, so they have no difference.";
    } else {
        summary = "Shown with normalized coordinates, which wrap and mirror need.";
    }
    if (mode_ == Comparison::Pinned) {
        for (const Difference& change : differences(pinned_, open))
            summary += fmt::format("  {}: {} \u2192 {}.", change.key, change.before, change.after);
    }
    paragraph(summary.substr(0, 500));
    markItem("compare.summary", summary);
}

void CompareView::draw(const Scene& scene, const Scenario& open) {
    ImGui::AlignTextToFramePadding();
    heading("Compare");
    if (!scene.isFigure) ImGui::SameLine();
    if (!scene.isFigure && button("Close")) mode_ = Comparison::None;
    if (!problem_.empty()) paragraph(capitalized(problem_), palette().warning);
    if (!shown_ || !problem_.empty()) return;
    const ComparisonResult& result = *shown_;
    if (!scene.isFigure) drawControls(scene, result, open);
    drawSummary(result, open);
    if (mode_ == Comparison::HardwareAndExact && result.difference && result.difference->largest > 0)
        drawErrorHistogram(*result.difference);

    Statistics joined{.components = std::vector<ComponentStatistics>(4)};
    std::size_t components = 1;
    for (const Variant& variant : result.variants) {
        const auto& parts = variant.evaluation.outcome.statistics.components;
        components = std::max(components, parts.size());
        for (std::size_t c = 0; c < parts.size(); ++c) joined.components[c].merge(parts[c]);
    }
    ValueRange range = scene.view.display.manualRange.value_or(rangeOf(joined, scene.view.display));
    const ImVec2 room = ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight());
    const bool pair = result.variants.size() == 2;
    if (pair && style_ == Style::Difference && result.difference) {
        range = {0, result.difference->largest > 1e-30 ? static_cast<float>(std::min(result.difference->largest, 1e38))
                                                       : 1};
        drawVariant(scene, "Difference", images_.front(), &images_.back(), range, room);
    } else {
        const bool flip = pair && style_ == Style::Flip;
        const std::size_t shown = flip ? 1 : result.variants.size();
        const std::size_t columns = shown == 4 && room.x < 2 * room.y ? 2 : shown;
        const ImVec2 grid(static_cast<float>(columns), static_cast<float>(divideUp(shown, columns)));
        const ImVec2 size = (room - ImGui::GetStyle().ItemSpacing * (grid - ImVec2(1, 1))) / grid;
        for (std::size_t i = 0; i < shown; ++i) {
            const std::size_t which = flip && showSecond_ ? 1 : i;
            const SampleImage& samples = *std::next(images_.begin(), static_cast<std::ptrdiff_t>(which));
            if (i % columns != 0) ImGui::SameLine();
            if (!samples.empty()) {
                drawVariant(scene, result.variants[which].label, samples, nullptr, range, size);
                continue;
            }
            ImGui::BeginChild(result.variants[which].label.c_str(), size);
            paragraph(result.variants[which].label + ": " + result.variants[which].evaluation.error, palette().warning);
            ImGui::EndChild();
        }
    }
    drawLegend(range, scene.view.display, components);
}

} // namespace texelscope
