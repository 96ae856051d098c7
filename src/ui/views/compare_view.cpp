#include "scenario/fields.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

void showComparison(Workbench& bench, ComparisonResult result) {
    CompareState& compare = bench.compare;
    compare.images.resize(result.variants.size());
    auto image = compare.images.begin();
    for (const Variant& variant : result.variants) {
        if (variant.evaluation.error.empty() && !variant.evaluation.lab)
            image->show(std::make_shared<const Evaluation>(variant.evaluation));
        else image = compare.images.emplace(compare.images.erase(image));
        ++image;
    }
    compare.result = std::move(result);
}

void drawCompareHeader(Workbench& bench, const ComparisonResult& result) {
    CompareState& compare = bench.compare;
    if (result.variants.size() == 2) {
        constexpr auto styles = std::to_array<std::string_view>({"Side by side", "Flip", "Difference"});
        auto style = static_cast<std::size_t>(compare.style);
        ImGui::SameLine();
        if (segmented("compare.style", styles, style)) compare.style = static_cast<CompareState::Style>(style);
        if (compare.style == CompareState::Style::Flip) {
            ImGui::SameLine();
            if (button("Swap") || (!ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(ImGuiKey_X, false)))
                compare.showSecond = !compare.showSecond;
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
    if (compare.mode == Comparison::Pinned) {
        for (const Difference& change : differences(compare.pinned, bench.scenario()))
            summary += fmt::format("  {}: {} \u2192 {}.", change.key, change.before, change.after);
    }
    const FontScope small(fonts().text, 0.9F);
    paragraph(summary.substr(0, 500), palette().dim);
    markItem("compare.summary", summary);
}

void drawVariant(Workbench& bench, const std::string& label, const SampleImage& samples, const SampleImage* subtracted,
                 const ValueRange& range, ImVec2 size) {
    const Evaluation& run = samples.evaluation();
    const std::vector<Tile> tiles = resultTiles(run, bench.view, size);
    CanvasOptions options = resultCanvasOptions(run, bench.view, tiles);
    options.rulers = false;
    const Canvas canvas(("compare." + label).c_str(), size, bench.view.resultCamera, options);
    const Picture picture{.image = &samples.image(),
                          .subtracted = subtracted != nullptr ? &subtracted->image() : nullptr,
                          .end = run.coordinates->size(),
                          .range = range,
                          .display = bench.view.display};
    for (const Tile& tile : tiles) {
        canvas.drawTile(bench.renderer, tile, picture, [&](std::size_t index) {
            std::array<double, 4> values = sampleValues(samples, index);
            for (std::size_t c = 0; subtracted != nullptr && c < 4; ++c)
                values[c] = std::abs(values[c] - sampleValues(*subtracted, index)[c]);
            return values;
        });
        if (!bench.results.samples().empty() && bench.results.samples().evaluation().outcome.shape == run.outcome.shape)
            pickSamples(bench, canvas, tile, run.coordinates->size());
    }
    const Call* failure = run.firstFailure();
    drawTag(canvas.area().Min + ImVec2(em(0.3F), em(0.3F)), {0, 0},
            failure != nullptr ? label + ": " + failure->status : label,
            failure != nullptr ? palette().error : palette().text);
}

} // namespace

void updateComparison(Workbench& bench) {
    CompareState& compare = bench.compare;
    if (compare.mode == Comparison::None) {
        compare.requested.reset();
        compare.result.reset();
        compare.images.clear();
        return;
    }
    const std::tuple wanted{compare.mode, bench.request(), compare.pinned};
    if (compare.requested == wanted) return;
    compare.requested = wanted;
    bench.compareJob.submit([&engine = bench.compareEngine, wanted]() -> Action {
        return [result = runComparison(engine, std::get<0>(wanted), std::get<1>(wanted), std::get<2>(wanted))](
                   Workbench& b) { showComparison(b, result); };
    });
}

void drawCompareView(Workbench& bench) {
    CompareState& compare = bench.compare;
    ImGui::AlignTextToFramePadding();
    heading("Compare");
    ImGui::SameLine();
    if (button("Close")) compare.mode = Comparison::None;
    if (!compare.result || compare.result->variants.empty()) return;
    const ComparisonResult& result = *compare.result;
    drawCompareHeader(bench, result);

    Statistics joined{.components = std::vector<ComponentStatistics>(4)};
    std::size_t components = 1;
    for (const Variant& variant : result.variants) {
        const auto& parts = variant.evaluation.outcome.statistics.components;
        components = std::max(components, parts.size());
        for (std::size_t c = 0; c < parts.size(); ++c) joined.components[c].merge(parts[c]);
    }
    ValueRange range = bench.view.display.manualRange.value_or(rangeOf(joined, bench.view.display));
    const ImVec2 room = ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight());
    const bool pair = result.variants.size() == 2;
    if (pair && compare.style == CompareState::Style::Difference && result.largestDifference) {
        range = {0,
                 *result.largestDifference > 1e-30 ? static_cast<float>(std::min(*result.largestDifference, 1e38)) : 1};
        drawVariant(bench, "Difference", compare.images.front(), &compare.images.back(), range, room);
    } else {
        const bool flip = pair && compare.style == CompareState::Style::Flip;
        const std::size_t shown = flip ? 1 : result.variants.size();
        const std::size_t columns = shown == 4 && room.x < 2 * room.y ? 2 : shown;
        const ImVec2 grid(static_cast<float>(columns), static_cast<float>(divideUp(shown, columns)));
        const ImVec2 size = (room - ImGui::GetStyle().ItemSpacing * (grid - ImVec2(1, 1))) / grid;
        for (std::size_t i = 0; i < shown; ++i) {
            const std::size_t which = flip && compare.showSecond ? 1 : i;
            const SampleImage& samples = *std::next(compare.images.begin(), static_cast<std::ptrdiff_t>(which));
            if (i % columns != 0) ImGui::SameLine();
            if (!samples.empty()) {
                drawVariant(bench, result.variants[which].label, samples, nullptr, range, size);
                continue;
            }
            ImGui::BeginChild(result.variants[which].label.c_str(), size);
            paragraph(result.variants[which].label + ": " + result.variants[which].evaluation.error, palette().warning);
            ImGui::EndChild();
        }
    }
    drawLegend(range, bench.view.display, components);
}

} // namespace texelscope
