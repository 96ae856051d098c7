#include "ui/views/result_view.hpp"

#include "diagnose/outline.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

/// A band above the picture.
void drawBanner(const char* name, std::string_view title, const std::string& detail, const ImVec4& colour) {
    // Measured first, since a child window would take some frames to find its height.
    const ImVec2 padding = ImFloor(ImVec2(em(0.5F), em(0.25F)));
    const float room = std::max(ImGui::GetContentRegionAvail().x - 2 * padding.x, em());
    const ImVec2 titleSize = [&] {
        const FontScope bold(fonts().bold);
        return ImGui::CalcTextSize(title.data(), title.data() + title.size());
    }();
    const float beside = titleSize.x + padding.x;
    const ImVec2 offset = room - beside >= em(18) ? ImVec2(beside, 0) : ImVec2(0, titleSize.y);
    const std::string words = detail.substr(0, 400);
    const float wrap = room - offset.x;
    ImGui::Dummy(ImVec2(room, offset.y + ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap).y) + padding * 2);
    const ImRect band(ImGui::GetItemRectMin(), ImGui::GetItemRectMax());
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float rounding = ImGui::GetStyle().ChildRounding;
    draw.AddRectFilled(band.Min, band.Max, packed(ImLerp(palette().panel, colour, 0.2F)), rounding);
    draw.AddRect(band.Min, band.Max, packed(colour), rounding);
    draw.AddText(nullptr, 0, band.Min + padding + offset, packed(palette().text), words.c_str(), nullptr, wrap);
    const FontScope bold(fonts().bold);
    draw.AddText(band.Min + padding, packed(colour), title.data(), title.data() + title.size());
    markItem(name, detail);
}

/// One sentence, since the Findings tab has the rest.
std::string whyAllZero(const Findings& findings) {
    const Finding* zero = findFinding(findings, FindingId::AllZero);
    if (zero == nullptr) zero = findFinding(findings, FindingId::UniformTexels);
    if (zero == nullptr) return "";
    const Finding* cause = causeOf(findings, *zero);
    const std::string sentences = sentencesOf(cause != nullptr ? *cause : *zero);
    const std::size_t stop = sentences.find(". ");
    return stop == std::string::npos ? sentences : sentences.substr(0, stop + 1);
}

/// Of the channels that the picture shows, which leaves out a photograph's padding.
std::string countsInView(const Statistics& statistics, const Display& display) {
    std::span shown = statistics.components;
    if (display.solo >= 0 && std::cmp_less(display.solo, shown.size()))
        shown = shown.subspan(static_cast<std::size_t>(display.solo), 1);
    ComponentStatistics all;
    for (const ComponentStatistics& component : shown.first(std::min<std::size_t>(shown.size(), 3)))
        all.merge(component);
    return fmt::format("{} zero, {} non-finite", all.zeros, statistics.overall().nonFinite);
}

} // namespace

void drawBanners(const Scene& scene) {
    const Evaluation* latest = scene.latest.get();
    if (latest == nullptr) return;
    const Call* failure = latest->firstFailure();
    const Finding* zero = findFinding(latest->findings, FindingId::AllZero);
    if (!latest->error.empty()) {
        const bool waiting = !latest->scenario().kernel.source.empty() && !latest->request.codeAllowed;
        drawBanner("banner.error", "NOT RUN",
                   waiting ? "This scenario holds code. Read it in the Kernel tab, and agree there to run it."
                           : capitalized(latest->error),
                   palette().warning);
    } else if (zero != nullptr || latest->outcome.statistics.allZero()) {
        drawBanner("banner.zero", "ALL ZERO",
                   failure != nullptr ? fmt::format("{} returned {}. A program that ignores it gets this.",
                                                    failure->name, failure->status)
                                      : whyAllZero(latest->findings),
                   failure != nullptr || hasFaults(latest->findings) ? palette().error : palette().accent);
    } else if (failure != nullptr) {
        drawBanner("banner.failed", "A CALL FAILED",
                   fmt::format("{} returned {}. A program that ignores it gets this.", failure->name, failure->status),
                   palette().error);
    }
}

void drawResultView(const Scene& scene) {
    ViewState& view = scene.view;
    const SampleImage& samples = scene.samples();
    ImGui::AlignTextToFramePadding();
    heading("Sampled result");
    if (samples.empty() || scene.hidden) {
        const ImRect area(ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail());
        if (scene.hidden) drawTag(area.GetCenter(), {0.5F, 0.5F}, "Predict it, then reveal", palette().dim);
        else if (scene.latest) drawBanners(scene);
        else drawTag(area.GetCenter(), {0.5F, 0.5F}, "Starting...", palette().dim);
        return;
    }
    const Evaluation& run = samples.evaluation();
    const Coordinates& coordinates = *run.coordinates;
    const std::size_t slices = coordinates.shape()[2];
    if (!view.allSlices)
        sliceChooser(scene, "result.slice", view.resultSlice, slices,
                     resultSliceName(run, std::min(view.resultSlice, slices - 1)), em(12));

    if (!scene.isFigure) drawBanners(scene);
    const ImVec2 size = ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight());
    const std::vector<Tile> tiles = resultTiles(run, view, size);
    Picture picture{.image = &samples.image(),
                    .end = coordinates.size(),
                    .range = resultRange(run, view.display),
                    .display = view.display,
                    .affected = scene.pictures.affected(),
                    .affectedByCell = coordinates.isList()};
    {
        const Canvas canvas("result", size, view.resultCamera, resultCanvasOptions(run, view, tiles));
        for (const Tile& tile : tiles) {
            picture.sliceAffected = isSliceAffected(run.findings, coordinates.at(tile.first));
            canvas.drawTile(scene.renderer, tile, picture,
                            [&](std::size_t index) { return sampleValues(samples, index); });
            markArea(fmt::format("result.tile{}", &tile - tiles.data()),
                     {canvas.toScreen(tile.from), canvas.toScreen(tile.to)}, tile.label);
            pickSamples(scene, canvas, tile, coordinates.size());
        }
        if (scene.previewing)
            drawTag({canvas.area().GetCenter().x, canvas.area().Max.y - em(0.4F)}, {0.5F, 1}, "Preview of the fix",
                    palette().good);
    }
    drawLegend(picture.range, view.display, run.outcome.components);
    legendRemark(countsInView(run.outcome.statistics, view.display));
}

} // namespace texelscope
