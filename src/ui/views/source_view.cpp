#include "ui/views/source_view.hpp"

#include "model/unit/cubemap.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "ui/views/texel_marks.hpp"
#include "ui/views/view_support.hpp"

#include <cmath>

namespace texelscope {

namespace {

std::vector<Tile> sourceTiles(const Evaluation& run, const SourceTexels& source, const ViewState& view, ImVec2 area) {
    const bool layersAsRows = rowsAreLayers(run.scenario());
    const Extent base = source.levels[0].size;
    const std::size_t chosenLevel = std::min(view.sourceLevel, source.levels.size() - 1);
    std::vector<Tile> tiles;
    for (std::size_t level = 0; level < source.levels.size(); ++level) {
        const Extent size = source.levels[level].size;
        const std::size_t slices = layersAsRows ? 1 : size[2];
        for (std::size_t slice = 0; slice < slices && (tiles.size() < mostTiles || !view.allSlices); ++slice) {
            if (!view.allSlices && (level != chosenLevel || slice != std::min(view.sourceSlice, slices - 1))) continue;
            std::string label = source.levels.size() > 1 ? fmt::format("level {}", level) : "";
            if (slices > 1) label += (label.empty() ? "" : ", ") + sliceName(run.scenario(), slice);
            // Every level covers the same ground, as it does for a fetch.
            tiles.push_back({{0, 0},
                             {static_cast<double>(base[0]), static_cast<double>(base[layersAsRows ? 2 : 1])},
                             {size[0], size[layersAsRows ? 2 : 1]},
                             source.levels[level].index(0, 0, slice),
                             slice,
                             level,
                             view.allSlices ? label : ""});
        }
    }
    arrangeTiles(tiles, base[1] == 1 ? 1 : bestColumns(tiles, area));
    return tiles;
}

/// The aligned surface read that holds this place of a slice.
Point surfaceProbeAt(const Scenario& scenario, const World& cells, std::size_t slice) {
    constexpr double farthest = 1 << 30;
    const auto whole = [&](double value) {
        return static_cast<std::int32_t>(std::clamp(std::floor(value), -farthest, farthest));
    };
    const auto width = static_cast<double>(sizeOf(scenario.fetch.type));
    const std::int32_t x = whole(std::floor(cells[0] * static_cast<double>(texelOf(scenario).bytes()) / width) * width);
    const std::int32_t row = whole(cells[1]);
    return pointOf(scenario.fetch.function,
                   SurfacePlace{x, row, rowsAreLayers(scenario) ? row : static_cast<std::int32_t>(slice)});
}

/// The arguments that read this place of a tile, leaving the others as they are in `point`.
Point probeAt(const Evaluation& run, const Tile& tile, const World& place, Point point) {
    const Scenario& scenario = run.scenario();
    const World cells = tile.toCells(place);
    const Extent size = run.source->levels[tile.level].size;
    const std::array<double, 3> texels{cells[0], cells[1], static_cast<double>(tile.slice) + 0.5};
    if (readsSurface(scenario)) return surfaceProbeAt(scenario, cells, tile.slice);
    const auto arguments = argumentsOf(scenario.fetch.function);
    const auto direction =
        directionOf({static_cast<std::int64_t>(tile.slice % facesPerCube), cells[0] / static_cast<double>(size[0]),
                     cells[1] / static_cast<double>(size[1])});
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const std::size_t layer = tile.slice / (scenario.resource.cubemap ? facesPerCube : 1);
        switch (arguments[k].role) {
        case Role::Index: point[k] = std::floor(cells[0]); break;
        case Role::Layer: point[k] = rowsAreLayers(scenario) ? std::floor(cells[1]) : static_cast<double>(layer); break;
        case Role::Lod: point[k] = static_cast<double>(tile.level); break;
        case Role::Gradient:
            point[k] =
                static_cast<float>(std::ldexp(oneTexelGradient(scenario, arguments[k]), static_cast<int>(tile.level)));
            break;
        case Role::Direction: point[k] = static_cast<float>(direction[k]); break;
        default:
            point[k] = static_cast<float>(texels[k] / (readsNormalized(scenario) ? static_cast<double>(size[k]) : 1));
        }
    }
    return point;
}

/// For an own kernel, that is one of the fetches that it made.
std::pair<const Sampler*, Point> fetchInFocus(const Evaluation& run, const ViewState& view,
                                              const std::optional<Focus>& focus) {
    if (!focus) return {};
    const std::vector<OwnFetch> own =
        run.ownFetches && focus->sample ? run.ownFetches->of(*focus->sample) : std::vector<OwnFetch>();
    if (own.empty()) return {run.sampler.get(), focus->point};
    const OwnFetch& chosen = own[std::min(view.ownFetch, own.size() - 1)];
    return {chosen.from->sampler().get(), chosen.seen.point};
}

/// Turns to the slice and level that the fetch in focus reads most, whenever that fetch changes.
void followFocus(ViewState& view, const Footprint& footprint, const Point& point) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const auto hash =
        static_cast<int>(ImHashData(point.data(), sizeof point, static_cast<ImGuiID>(footprint.level.level)));
    if (storage.GetInt(ImGui::GetID("followed")) == hash || footprint.tapCount == 0) return;
    storage.SetInt(ImGui::GetID("followed"), hash);
    const Tap heaviest = std::ranges::max(footprint.allTaps(), {}, &Tap::weight);
    view.sourceLevel = heaviest.level;
    if (heaviest.texel[2] != borderIndex) view.sourceSlice = static_cast<std::size_t>(heaviest.texel[2]);
}

void drawSourceHeader(ViewState& view, const Evaluation& run, const SourceTexels& source) {
    ImGui::AlignTextToFramePadding();
    heading("Source texels");
    const std::size_t level = std::min(view.sourceLevel, source.levels.size() - 1);
    const std::size_t slices = rowsAreLayers(run.scenario()) ? 1 : source.levels[level].size[2];
    const float width = slices > 1 && source.levels.size() > 1 ? (ImGui::GetContentRegionAvail().x - em(7)) / 2 : em(9);
    if (view.allSlices) return;
    scrubber("source.level", view.sourceLevel, source.levels.size(), fmt::format("level {}", level), width);
    scrubber("source.slice", view.sourceSlice, slices,
             sliceName(run.scenario(), std::min(view.sourceSlice, slices - 1)), width);
}

void tagCanvas(const Canvas& canvas, const char* name, const char* label) {
    const FontScope small(fonts().text, 0.82F);
    drawTag(canvas.area().Min + ImVec2(em(0.2F), em(0.2F)), {0, 0}, label);
    markArea(name, canvas.area(), label);
}

Picture sourcePicture(const Scene& scene, const Evaluation& run, const SourceTexels& source, bool withCopies) {
    Picture picture{.image = scene.pictures.source(),
                    .range = rangeOf(source.statistics, scene.view.display),
                    .display = scene.view.display};
    if (const auto& manual = scene.view.display.manualRange) {
        for (std::size_t end = 0; end < 2; ++end)
            picture.range[end] = (*manual)[end] / static_cast<float>(sourceScale(run));
    }
    if (!withCopies || !run.sampler || run.sampler->isCube() || readsSurface(run.scenario())) return picture;
    picture.outside[0] = effectiveAddressMode(run.scenario(), 0);
    if (run.sampler->geometry() != Geometry::Array1D && run.sampler->dimensions() > 1)
        picture.outside[1] = effectiveAddressMode(run.scenario(), 1);
    for (std::size_t c = 0; c < source.format.channels; ++c)
        picture.border[c] = static_cast<float>(exactValue({source.format.type}, run.sampler->border()[c]));
    return picture;
}

} // namespace

void drawSourceView(const Scene& scene) {
    ViewState& view = scene.view;
    if (scene.samples().empty() || scene.pictures.source() == nullptr) {
        heading("Source texels");
        if (!scene.samples().empty()) paragraph("The data is too large to show.", palette().dim);
        return;
    }
    const Evaluation& run = scene.samples().evaluation();
    const SourceTexels& source = *run.source;
    const std::optional<Focus> focus = scene.hidden ? std::nullopt : scene.focus();
    const auto [sampler, point] = fetchInFocus(run, view, focus);
    const Footprint footprint = sampler != nullptr ? sampler->footprint(point) : Footprint();
    if (focus) followFocus(view, footprint, point);
    drawSourceHeader(view, run, source);

    ImVec2 size = ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight());
    const TexelImage* before = scene.hidden ? nullptr : scene.pictures.beforeWrites();
    if (before != nullptr) size.y = std::floor((size.y - ImGui::GetStyle().ItemSpacing.y) / 2);
    const std::vector<Tile> tiles = sourceTiles(run, source, view, size);
    CanvasOptions options{.strip = source.levels[0].size[1] == 1, .leftButtonPans = false, .rulers = tiles.size() == 1};
    options.include(tiles);
    if (view.normalizedRulers) options.rulerUnit = {tiles[0].to[0], options.strip ? 1 : tiles[0].to[1]};
    const bool linked = view.linked && liesOverSource(run) && !view.allSlices;
    if (linked) {
        // Fitting shows the same ground as in the result, unless that would shrink the texture to a speck.
        const CanvasOptions result = resultCanvasOptions(run, view, resultTiles(run, view, size));
        for (std::size_t axis = 0; axis < (options.strip || result.strip ? 1U : 2U); ++axis) {
            const double side = options.to[axis];
            options.from[axis] = std::clamp(result.from[axis], -side, 0.0);
            options.to[axis] = std::clamp(result.to[axis], side, 2 * side);
        }
    }
    const Picture picture = sourcePicture(scene, run, source, tiles.size() == 1 && !scene.hidden);
    Camera& camera = linked ? view.resultCamera : view.sourceCamera;
    if (before != nullptr) {
        const Canvas canvas("source.before", size, camera, options);
        Picture earlier = picture;
        earlier.image = before;
        for (const Tile& tile : tiles)
            canvas.drawTile(scene.renderer, tile, earlier, texelValuesIn(source.beforeWrites, source.format));
        tagCanvas(canvas, "source.before.tag", "before the writes");
    }
    {
        const Canvas canvas("source", size, camera, options);
        for (const Tile& tile : tiles) {
            canvas.drawTile(scene.renderer, tile, picture, texelValuesIn(source.memory, source.format));
            markArea(fmt::format("source.tile{}", &tile - tiles.data()),
                     {canvas.toScreen(tile.from), canvas.toScreen(tile.to)}, tile.label);
            const auto mouse = canvas.mouse();
            if (focus && mouse && canvas.leftHeld() && (tiles.size() == 1 || tile.cellAt(*mouse))) {
                view.probe = probeAt(run, tile, *mouse, focus->point);
                view.pinnedSample.reset();
            }
        }
        for (const Tile& tile : tiles) {
            if (footprint.tapCount > 0) drawFootprint(canvas, *sampler, tile, footprint);
        }
        if (before != nullptr) {
            tagCanvas(canvas, "source.after.tag",
                      source.writesFault ? "after the writes that do not fault (model)" : "after the writes");
        }
    }
    drawLegend(picture.range, view.display, source.format.channels);
    const FontScope small(fonts().text, 0.82F);
    const std::string summary = fmt::format("{} of {}", describe(run.scenario().data.size), describe(source.format));
    ImGui::SameLine(0, em());
    text(ImGui::GetContentRegionAvail().x > ImGui::CalcTextSize(summary.c_str()).x ? summary : "", palette().dim);
}

} // namespace texelscope
