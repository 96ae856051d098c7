#include "ui/views/compare_view.hpp"

#include "scenario/fields.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

void drawVariant(const Scene& scene, const std::string& label, const SampleImage& samples,
                 const SampleImage* subtracted, const ValueRange& range, ImVec2 size) {
    const Evaluation& run = samples.evaluation();
    const std::vector<Tile> tiles = resultTiles(run, scene.view, size);
    CanvasOptions options = resultCanvasOptions(run, scene.view, tiles);
    options.rulers = false;
    const Canvas canvas(("compare." + label).c_str(), size, scene.view.resultCamera, options);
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
    }
    const Call* failure = run.firstFailure();
    drawTag(canvas.area().Min + ImVec2(em(0.3F), em(0.3F)), {0, 0},
            failure != nullptr ? label + ": " + failure->status : label,
            failure != nullptr ? palette().error : palette().text);
}

} // namespace

void CompareView::pin(const Scenario& scenario) {
    pinned_ = scenario;
    mode_ = Comparison::Pinned;
}

void CompareView::update(const Request& request) {
    if (mode_ == Comparison::None) {
        results_.forget();
        shown_.reset();
        images_.clear();
        return;
    }
    const auto* answer = results_.ask({mode_, request, pinned_}, [this](const Question& asked) {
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

void CompareView::drawHeader(const ComparisonResult& result, const Scenario& open) {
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
    std::string summary;
    if (result.largestDifference) {
        summary = result.differingValues == 0 ? "No value differs."
                                              : fmt::format("{} values differ, by up to {:.4g}.",
                                                            result.differingValues, *result.largestDifference);
    } else if (result.variants.size() == 2) {
        summary = "The two results differ in shape, so they have no difference.";
    } else {
        summary = "Shown with normalized coordinates, which wrap and mirror need.";
    }
    if (mode_ == Comparison::Pinned) {
        for (const Difference& change : differences(pinned_, open))
            summary += fmt::format("  {}: {} \u2192 {}.", change.key, change.before, change.after);
    }
    const FontScope small(fonts().text, 0.9F);
    paragraph(summary.substr(0, 500), palette().dim);
    markItem("compare.summary", summary);
}

void CompareView::draw(const Scene& scene, const Scenario& open) {
    ImGui::AlignTextToFramePadding();
    heading("Compare");
    ImGui::SameLine();
    if (button("Close")) mode_ = Comparison::None;
    if (!problem_.empty()) paragraph(capitalized(problem_), palette().warning);
    if (!shown_ || !problem_.empty()) return;
    const ComparisonResult& result = *shown_;
    drawHeader(result, open);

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
    if (pair && style_ == Style::Difference && result.largestDifference) {
        range = {0,
                 *result.largestDifference > 1e-30 ? static_cast<float>(std::min(*result.largestDifference, 1e38)) : 1};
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
