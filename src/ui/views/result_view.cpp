#include "ui/views/result_view.hpp"

#include "diagnose/outline.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

/// A band above the picture.
void drawBanner(const char* name, std::string_view title, const std::string& detail, const ImVec4& colour) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ImLerp(palette().panel, colour, 0.2F));
    ImGui::PushStyleColor(ImGuiCol_Border, colour);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.5F), em(0.25F)});
    ImGui::BeginChild(name, {0, 0}, ImGuiChildFlags_Borders | ImGuiChildFlags_AutoResizeY);
    {
        const FontScope bold(fonts().bold);
        text(title, colour);
    }
    sameLineIfFits(em(18));
    paragraph(detail.substr(0, 400));
    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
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
