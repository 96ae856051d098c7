#include "ui/views/source_view.hpp"

#include "model/unit/cubemap.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "ui/views/own_fetch_search.hpp"
#include "ui/views/space/space_geometry.hpp"
#include "ui/views/texel_marks.hpp"
#include "ui/views/transform_handles.hpp"
#include "ui/views/view_support.hpp"

#include <cmath>

namespace texelscope {

namespace {

/// Whether it can be cut along x and y too.
bool hasSideSlices(const Scenario& scenario) {
    const Geometry geometry = geometryOf(scenario);
    return (geometry == Geometry::Array3D || geometry == Geometry::Layered2D) && !usesSurface(scenario);
}

Extent axesShown(const Scenario& scenario, const ViewState& view) {
    constexpr std::array<Extent, 3> planes{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}}};
    return planes[hasSideSlices(scenario) ? view.sourcePlane : 0];
}

std::string sourceSliceName(const Scenario& scenario, const Extent& axes, std::size_t slice) {
    return axes[2] == 2 ? sliceName(scenario, slice) : fmt::format("{} {}", "xy"[axes[2]], slice);
}

std::vector<Tile> sourceTiles(const Evaluation& run, const SourceTexels& source, const ViewState& view, ImVec2 area) {
    const bool layersAsRows = rowsAreLayers(run.scenario());
    const Extent axes = axesShown(run.scenario(), view);
    const std::size_t down = layersAsRows ? 2 : axes[1];
    const Extent base = source.levels[0].size;
    // Every level covers the same ground, as it does for a fetch. Slices seen from the side lie as far apart as their
    // spacing says, and a few that have none are drawn thicker.
    const auto width = static_cast<double>(base[axes[0]]);
    const auto height = static_cast<double>(base[down]);
    const Vector3 sides = texelProportions(spacingOf(run.scenario().data));
    const double depthScale = sides[2] / sides[axes[0]];
    const World ground{width, axes[2] == 2 ? height : std::max(height * depthScale, depthScale == 1 ? width / 4 : 0)};
    const std::size_t chosenLevel = std::min(view.sourceLevel, source.levels.size() - 1);
    std::vector<Tile> tiles;
    for (std::size_t level = 0; level < source.levels.size(); ++level) {
        const Extent size = source.levels[level].size;
        const Extent strides{1, size[0], size[0] * size[1]};
        const std::size_t slices = layersAsRows ? 1 : size[axes[2]];
        for (std::size_t slice = 0; slice < slices && (tiles.size() < mostTiles || !view.allSlices); ++slice) {
            if (!view.allSlices && (level != chosenLevel || slice != std::min(view.sourceSlice, slices - 1))) continue;
            std::string label = source.levels.size() > 1 ? fmt::format("level {}", level) : "";
            if (slices > 1) label += (label.empty() ? "" : ", ") + sourceSliceName(run.scenario(), axes, slice);
            tiles.push_back({.to = ground,
                             .cells = {size[axes[0]], size[down]},
                             .first = source.levels[level].firstTexel + slice * strides[axes[2]],
                             .slice = slice,
                             .level = level,
                             .label = view.allSlices ? label : "",
                             .axes = axes,
                             .stride = {{strides[axes[0]], strides[down]}}});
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
    Vector3 texels{};
    texels[tile.axes[0]] = cells[0];
    texels[tile.axes[1]] = cells[1];
    texels[tile.axes[2]] = static_cast<double>(tile.slice) + 0.5;
    if (readsSurface(scenario)) return surfaceProbeAt(scenario, cells, tile.slice);
    const auto arguments = argumentsOf(scenario.fetch.function);
    const auto direction =
        directionOf({static_cast<std::int64_t>(tile.slice % facesPerCube), cells[0] / static_cast<double>(size[0]),
                     cells[1] / static_cast<double>(size[1])});
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        const double layer = std::floor(texels[2] / (scenario.resource.cubemap ? double{facesPerCube} : 1));
        switch (arguments[k].role) {
        case Role::Index: point[k] = std::floor(cells[0]); break;
        case Role::Layer: point[k] = rowsAreLayers(scenario) ? std::floor(cells[1]) : layer; break;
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
std::pair<const Sampler*, Point> fetchInFocus(const Scene& scene, const std::optional<Focus>& focus) {
    if (!focus) return {};
    const Evaluation& run = scene.samples().evaluation();
    if (!run.ownFetches || !focus->sample) return {run.sampler.get(), focus->point};
    const auto* answer = scene.ownFetches.ask(run, *focus->sample);
    if (answer == nullptr) return {};
    if (!answer->value || answer->value->empty()) return {run.sampler.get(), focus->point};
    const OwnFetch& chosen = (*answer->value)[std::min(scene.view.ownFetch, answer->value->size() - 1)];
    return {chosen.from->sampler().get(), chosen.seen.point};
}

/// Turns to the slice and level that the fetch in focus reads most, whenever that fetch changes.
void followFocus(ViewState& view, const Footprint& footprint, const Point& point, std::size_t through) {
    const ImGuiID hash =
        ImHashData(point.data(), sizeof point, static_cast<ImGuiID>(footprint.level.level * 3 + through));
    if (footprint.tapCount == 0 || std::exchange(view.followedFetch, hash) == hash) return;
    view.holdsSlice = view.holdsSlice && !view.hoveredSample && !ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (view.holdsSlice) return;
    const Tap heaviest = std::ranges::max(footprint.allTaps(), {}, &Tap::weight);
    view.sourceLevel = heaviest.level;
    if (heaviest.texel[through] != borderIndex) view.sourceSlice = static_cast<std::size_t>(heaviest.texel[through]);
}

void drawSourceHeader(const Scene& scene, const Evaluation& run, const SourceTexels& source) {
    ViewState& view = scene.view;
    ImGui::AlignTextToFramePadding();
    heading("Source texels");
    if (hasSideSlices(run.scenario()) && !scene.isFigure) {
        ImGui::SameLine();
        if (segmented("source.plane", std::to_array<std::string_view>({"xy", "xz", "yz"}), view.sourcePlane))
            view.fit();
    }
    if (view.allSlices) return;
    const Extent axes = axesShown(run.scenario(), view);
    const std::size_t level = std::min(view.sourceLevel, source.levels.size() - 1);
    const std::size_t slices = rowsAreLayers(run.scenario()) ? 1 : source.levels[level].size[axes[2]];
    const auto makeRoom = [&](std::size_t count) {
        ImGui::SameLine();
        const bool isCramped = count > 1 && ImGui::GetContentRegionAvail().x < em(8);
        if (isCramped) ImGui::NewLine();
        ImGui::Dummy({0, 0});
    };
    makeRoom(source.levels.size());
    sliceChooser(scene, "source.level", view.sourceLevel, source.levels.size(), fmt::format("level {}", level), em(8));
    makeRoom(slices);
    sliceChooser(scene, "source.slice", view.sourceSlice, slices,
                 sourceSliceName(run.scenario(), axes, std::min(view.sourceSlice, slices - 1)), em(12));
}

void titleCanvas(const char* name, const char* label) {
    const FontScope small(fonts().text, 0.82F);
    text(label, palette().dim);
    markItem(name, label);
}

/// Fetches a little way off a strip are worth seeing, since they show its address mode.
void includeListedPlaces(CanvasOptions& options, const Evaluation& run, const Tile& tile) {
    if (!run.coordinates->isList() || readsSurface(run.scenario())) return;
    const Affine toTexels = argumentsToTexels(run.scenario());
    for (const std::size_t sample : run.coordinates->spread(mostNumberedPlaces)) {
        const double x = toTexels.at({run.coordinates->at(sample)[0], 0, 0})[0];
        if (!(x >= -tile.to[0] && x <= 2 * tile.to[0])) continue;
        options.from[0] = std::min(options.from[0], x - 0.5);
        options.to[0] = std::max(options.to[0], x + 0.5);
    }
}

CanvasOptions sourceCanvasOptions(const Evaluation& run, const ViewState& view, std::span<const Tile> tiles) {
    CanvasOptions options{.strip = run.source->levels[0].size[1] == 1 && tiles[0].axes[2] == 2,
                          .leftButtonPans = false,
                          .rulers = tiles.size() == 1};
    options.include(tiles);
    const Tile& tile = tiles[0];
    // A strip's pins give their coordinates as they were written, and the ruler must agree with them.
    const bool hasPins = options.strip && run.coordinates->isList() && run.coordinates->size() <= mostNumberedPlaces;
    if (view.normalizedRulers || (hasPins && readsNormalized(run.scenario())))
        options.rulerUnit = {tile.to[0], options.strip ? 1 : tile.to[1]};
    else if (tile.axes[2] != 2) options.rulerUnit[1] = tile.to[1] / static_cast<double>(run.source->levels[0].size[2]);
    if (tiles.size() > 1 || tile.axes[2] != 2 || view.fitsTexture) return options;
    // A strip lies over or under the result, so it shows the same ground. A picture has just a rim of its copies.
    const CanvasOptions result = resultCanvasOptions(run, view, resultTiles(run, view, {1, 1}));
    const bool reachesOut =
        !liesOverSource(run) ? run.coordinates->isList() || run.coordinates->isTransformed() : result.from[0] < 0;
    for (std::size_t axis = 0; axis < (options.strip ? 1U : 2U); ++axis) {
        const double side = options.to[axis];
        const bool follows = options.strip && liesOverSource(run);
        const double rim = reachesOut ? side / 10 : 0;
        options.from[axis] = follows ? std::clamp(result.from[axis], -side, 0.0) : -rim;
        options.to[axis] = follows ? std::clamp(result.to[axis], side, 2 * side) : side + rim;
    }
    if (options.strip && !liesOverSource(run)) includeListedPlaces(options, run, tile);
    return options;
}

Picture sourcePicture(const Scene& scene, const Evaluation& run, const SourceTexels& source, bool withCopies) {
    Picture picture{
        .image = scene.pictures.source(), .range = sourceRange(run, scene.view.display), .display = scene.view.display};
    if (!withCopies || !run.sampler || run.sampler->isCube() || readsSurface(run.scenario())) return picture;
    picture.outside[0] = effectiveAddressMode(run.scenario(), 0);
    if (run.sampler->geometry() != Geometry::Array1D && run.sampler->dimensions() > 1)
        picture.outside[1] = effectiveAddressMode(run.scenario(), 1);
    for (std::size_t c = 0; c < source.format.channels; ++c)
        picture.border[c] = static_cast<float>(exactValue({source.format.type}, run.sampler->border()[c]));
    return picture;
}

} // namespace

std::optional<Transform> drawSourceView(const Scene& scene, const Scenario& open) {
    ViewState& view = scene.view;
    if (scene.samples().empty() || scene.pictures.source() == nullptr) {
        heading("Source texels");
        if (!scene.samples().empty()) paragraph("The data is too large to show.", palette().dim);
        return std::nullopt;
    }
    const Evaluation& run = scene.samples().evaluation();
    const SourceTexels& source = *run.source;
    const Extent axes = axesShown(run.scenario(), view);
    const std::optional<Focus> focus = scene.markedFocus();
    const auto [sampler, point] = fetchInFocus(scene, focus);
    const Footprint footprint = sampler != nullptr ? sampler->footprint(point) : Footprint();
    if (focus && !scene.isFigure) followFocus(view, footprint, point, axes[2]);
    drawSourceHeader(scene, run, source);

    ImVec2 size = ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight());
    const TexelImage* before = scene.hidden ? nullptr : scene.pictures.beforeWrites();
    if (before != nullptr) size.y = std::floor((size.y - ImGui::GetStyle().ItemSpacing.y) / 2 - legendHeight());
    const std::vector<Tile> tiles = sourceTiles(run, source, view, size);
    const bool isFlat = axes[2] == 2 && tiles.size() == 1 && !scene.hidden;
    CanvasOptions options = sourceCanvasOptions(run, view, tiles);
    options.hasHandles = isFlat && view.showsHandles && !scene.isFigure && hasFlatHandles(open);
    const Picture picture = sourcePicture(scene, run, source, isFlat);
    Camera& camera = view.linked && liesOverSource(run) && isFlat ? view.resultCamera : view.sourceCamera;
    if (before != nullptr) {
        titleCanvas("source.before.tag", "before the writes");
        {
            const Canvas canvas("source.before", size, camera, options);
            Picture earlier = picture;
            earlier.image = before;
            for (const Tile& tile : tiles)
                canvas.drawTile(scene.renderer, tile, earlier, texelValuesIn(source.beforeWrites, source.format));
        }
        titleCanvas("source.after.tag",
                    source.writesFault ? "after the writes that do not fault (model)" : "after the writes");
    }
    std::optional<Transform> dragged;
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
        if (tiles.size() == 1) drawListedPlaces(canvas, run, tiles[0]);
        for (const Tile& tile : tiles) {
            if (footprint.tapCount > 0) drawFootprint(canvas, *sampler, tile, footprint);
        }
        if (isFlat) drawSampledOutline(canvas, run, view.resultSlice);
        if (options.hasHandles) dragged = drawTransformHandles(canvas, open);
    }
    drawLegend(picture.range, view.display, source.format.channels);
    legendRemark(axes[2] != 2 ? fmt::format("{} runs to the right, z down", "xy"[axes[0]])
                              : fmt::format("{} of {}", describe(run.scenario().data.size), describe(source.format)));
    return dragged;
}

} // namespace texelscope
