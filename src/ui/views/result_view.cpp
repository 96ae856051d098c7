#include "ui/views/result_view.hpp"

#include "diagnose/outline.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

/// A band across the top of the picture.
void drawBanner(const char* name, const ImRect& area, std::string_view title, const std::string& detail,
                const ImVec4& colour) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float margin = em(0.5F);
    const float wrap = area.GetWidth() - 4 * margin;
    const std::string shortened = detail.substr(0, 400);
    const ImRect plate(area.Min + ImVec2(margin, margin),
                       {area.Max.x - margin, area.Min.y + 2 * margin + em(1.5F) +
                                                 ImGui::CalcTextSize(shortened.c_str(), nullptr, false, wrap).y});
    draw.AddRectFilled(plate.Min, plate.Max, packed(palette().panel, 0.96F), em(0.3F));
    draw.AddRectFilled(plate.Min, plate.Max, packed(colour, 0.2F), em(0.3F));
    draw.AddRect(plate.Min, plate.Max, packed(colour), em(0.3F), 0, em(0.1F));
    draw.AddText(fonts().bold, em(1.35F), plate.Min + ImVec2(margin, margin * 0.4F), packed(colour),
                 std::string(title).c_str());
    draw.AddText(nullptr, 0, plate.Min + ImVec2(margin, margin * 0.4F + em(1.45F)), packed(palette().text),
                 shortened.c_str(), nullptr, wrap);
    markArea(name, plate, detail);
}

/// One sentence, since the banner covers the picture and the Findings tab has the rest.
std::string whyAllZero(const Findings& findings) {
    const Finding* zero = findFinding(findings, FindingId::AllZero);
    if (zero == nullptr) zero = findFinding(findings, FindingId::UniformTexels);
    if (zero == nullptr) return "";
    const Finding* cause = causeOf(findings, *zero);
    const std::string sentences = sentencesOf(cause != nullptr ? *cause : *zero);
    const std::size_t stop = sentences.find(". ");
    return stop == std::string::npos ? sentences : sentences.substr(0, stop + 1);
}

void drawBanners(const Scene& scene, const ImRect& area) {
    const Evaluation* latest = scene.latest.get();
    if (latest == nullptr) return;
    const Call* failure = latest->firstFailure();
    const Finding* zero = findFinding(latest->findings, FindingId::AllZero);
    if (!latest->error.empty()) {
        const bool waiting = !latest->scenario().kernel.source.empty() && !latest->request.codeAllowed;
        drawBanner("banner.error", area, "NOT RUN",
                   waiting ? "This scenario holds code. Read it in the Kernel tab, and agree there to run it."
                           : capitalized(latest->error),
                   palette().warning);
    } else if (zero != nullptr || latest->outcome.statistics.allZero()) {
        drawBanner("banner.zero", area, "ALL ZERO",
                   failure != nullptr ? fmt::format("{} returned {}. A program that ignores it gets this.",
                                                    failure->name, failure->status)
                                      : whyAllZero(latest->findings),
                   failure != nullptr || hasFaults(latest->findings) ? palette().error : palette().accent);
    } else if (failure != nullptr) {
        drawBanner("banner.failed", area, "A CALL FAILED",
                   fmt::format("{} returned {}. A program that ignores it gets this.", failure->name, failure->status),
                   palette().error);
    }
    if (scene.previewing)
        drawTag({area.GetCenter().x, area.Max.y - em(0.4F)}, {0.5F, 1}, "Preview of the fix", palette().good);
}

} // namespace

void drawResultView(const Scene& scene) {
    ViewState& view = scene.view;
    const SampleImage& samples = scene.samples();
    ImGui::AlignTextToFramePadding();
    heading("Sampled result");
    if (samples.empty() || scene.hidden) {
        const ImRect area(ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail());
        if (scene.hidden) drawTag(area.GetCenter(), {0.5F, 0.5F}, "Predict it, then reveal", palette().dim);
        else if (scene.latest) drawBanners(scene, area);
        else drawTag(area.GetCenter(), {0.5F, 0.5F}, "Starting...", palette().dim);
        return;
    }
    const Evaluation& run = samples.evaluation();
    const Coordinates& coordinates = *run.coordinates;
    const std::size_t slices = coordinates.shape()[2];
    if (!view.allSlices)
        sliceChooser(scene, "result.slice", view.resultSlice, slices, resultSliceName(run, std::min(view.resultSlice, slices - 1)),
                 em(12));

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
        if (!scene.isFigure) drawBanners(scene, canvas.area());
    }
    drawLegend(picture.range, view.display, run.outcome.components);
    const ComponentStatistics all = run.outcome.statistics.overall();
    legendRemark(fmt::format("{} zero, {} non-finite", all.zeros, all.nonFinite));
}

} // namespace texelscope
