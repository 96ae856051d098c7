#include "ui/views/view_support.hpp"

#include "scenario/surface/surface_functions.hpp"

#include <cmath>

namespace texelscope {

ValueRange rangeOf(const Statistics& statistics, const Display& display) {
    ComponentStatistics shown;
    const bool solo = display.solo >= 0 && display.solo < std::ssize(statistics.components);
    for (std::size_t c = 0; c < statistics.components.size(); ++c) {
        if (solo ? std::cmp_equal(c, display.solo) : c < 3) shown.merge(statistics.components[c]);
    }
    if (shown.min > shown.max) return {0, 1};
    const auto narrow = [](double value) { return static_cast<float>(std::clamp(value, -1e38, 1e38)); };
    ValueRange range{narrow(shown.min), narrow(shown.max)};
    if (range[0] == range[1])
        range = {std::min(range[0], 0.0F), range[0] > 0 ? range[0] : range[0] + std::max(1.0F, -range[0])};
    if (range[1] - range[0] < 1e-30F) range[1] = range[0] + 1;
    return range;
}

double sourceScale(const Evaluation& run) {
    return run.source && !readsSurface(run.scenario()) && channelCodec(run.scenario(), 0).normalized
               ? 1 / highestOf(run.source->format.type)
               : 1;
}

ValueRange sourceRange(const Evaluation& run, const Display& display) {
    if (!display.manualRange) return rangeOf(run.source->statistics, display);
    const auto scale = static_cast<float>(sourceScale(run));
    return {(*display.manualRange)[0] / scale, (*display.manualRange)[1] / scale};
}

bool haveUnlikeValues(const Evaluation& before, const Evaluation& after, const Display& display) {
    if (!before.source || !after.source || before.scenario().data == after.scenario().data) return false;
    const auto ends = [&](const Evaluation& run) {
        const ValueRange range = rangeOf(run.source->statistics, display);
        return std::pair(range[0] * sourceScale(run), range[1] * sourceScale(run));
    };
    const auto [oldLow, oldHigh] = ends(before);
    const auto [low, high] = ends(after);
    const double shared = std::min(oldHigh, high) - std::max(oldLow, low);
    const double together = std::max(oldHigh, high) - std::min(oldLow, low);
    constexpr double leastShare = 0.25;
    return shared < leastShare * together;
}

ValueRange resultRange(const Evaluation& run, const Display& display) {
    if (display.manualRange) return *display.manualRange;
    const ValueRange own = rangeOf(run.outcome.statistics, display);
    if (!run.source) return own;
    ValueRange source = rangeOf(run.source->statistics, display);
    for (float& end : source) end *= static_cast<float>(sourceScale(run));
    if (run.scenario().kernel.square && run.scenario().kernel.source.empty()) {
        const auto [near, far] = std::minmax({std::abs(source[0]), std::abs(source[1])});
        source = {source[0] < 0 && source[1] > 0 ? 0 : near * near, std::min(far * far, 1e38F)};
    }
    const float slack = (source[1] - source[0]) * 0.12F;
    const bool within = own[0] >= source[0] - slack && own[1] <= source[1] + slack && own[1] - own[0] > slack / 4;
    // One value that the texture holds keeps its colour.
    const ComponentStatistics all = run.outcome.statistics.overall();
    const bool isOneTexel = all.min == all.max && all.min != 0 && all.min >= source[0] && all.max <= source[1];
    return within || isOneTexel ? source : own;
}

bool liesOverSource(const Evaluation& run) {
    const auto arguments = argumentsOf(run.scenario().fetch.function);
    return !run.coordinates->isList() && !run.coordinates->isTransformed() && arguments[0].role != Role::Direction;
}

bool rowsAreLayers(const Scenario& scenario) { return geometryOf(scenario) == Geometry::Layered1D; }

std::string sliceName(const Scenario& scenario, std::size_t slice) {
    if (!info(geometryOf(scenario)).cube) return fmt::format("{} {}", scenario.resource.layered ? "layer" : "z", slice);
    const std::string face = fmt::format("{}{}", slice % 2 == 0 ? '+' : '-', "xyz"[slice % facesPerCube / 2]);
    return scenario.resource.layered ? fmt::format("cube {} {}", slice / facesPerCube, face) : "face " + face;
}

std::string resultSliceName(const Evaluation& run, std::size_t slice) {
    const Coordinates& coordinates = *run.coordinates;
    const auto arguments = argumentsOf(run.scenario().fetch.function);
    if (coordinates.isList()) return fmt::format("slice {}", slice);
    const Point point = coordinates.beforeTransform(slice * coordinates.shape()[0] * coordinates.shape()[1]);
    std::string name;
    for (std::size_t k = 2; k < arguments.size(); ++k) {
        // There are too many gradients to name those that never change.
        if (arguments[k].role == Role::Gradient && coordinates.axis(k).size() == 1) continue;
        name += fmt::format("{}{} {}", name.empty() ? "" : ", ", arguments[k].name, shortNumber(point[k]));
    }
    const Transform& moved = run.scenario().fetch.transform;
    const bool leavesSlice =
        coordinates.isTransformed() && (moved.tilt != Transform().tilt || moved.shift[2] != 0 || moved.scale[2] != 1);
    return leavesSlice && !name.empty() ? name + ", then moved" : name;
}

std::vector<Tile> resultTiles(const Evaluation& run, const ViewState& view, ImVec2 area) {
    const Scenario& scenario = run.scenario();
    const auto [width, height, slices] = run.coordinates->shape();
    const Extent size = textureLevels(scenario)[0].size;
    Tile tile{.cells = {width, height}};
    if (run.coordinates->isList() && run.coordinates->size() == width) {
        const auto square = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(width))));
        const std::size_t columns = width == size[0] * size[1] && width > size[0]
                                        ? size[0]
                                        : std::min(width, std::max<std::size_t>(square, 10));
        tile.cells = {columns, divideUp(width, columns)};
    }
    tile.to = {static_cast<double>(tile.cells[0]), static_cast<double>(tile.cells[1])};
    const auto arguments = argumentsOf(scenario.fetch.function);
    const FullGrid grid = fullGrid(scenario);
    for (std::size_t k = 0; k < std::min<std::size_t>(arguments.size(), 2) && !run.coordinates->isList(); ++k) {
        if (arguments[k].role == Role::Lod || arguments[k].role == Role::Layer || arguments[k].role == Role::Gradient)
            continue;
        double unit = arguments[k].isSpatial() && readsNormalized(scenario) ? static_cast<double>(size[k]) : 1;
        if (arguments[k].role == Role::Byte) unit = 1 / static_cast<double>(texelOf(scenario).bytes());
        const double step = (grid.to[k] - grid.from[k]) / static_cast<double>(grid.count[k]);
        const double shift = arguments[k].isInteger() ? 0 : (grid.offset[k] - 0.5) * step;
        if (!(std::abs(step) > 1e-12 && std::abs(grid.from[k]) + std::abs(grid.to[k]) + std::abs(shift) < 1e12))
            continue;
        tile.from[k] = (grid.from[k] + shift) * unit;
        tile.to[k] = (grid.to[k] + shift) * unit;
    }
    std::vector<Tile> tiles(view.allSlices ? std::min(slices, mostTiles) : 1, tile);
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        tiles[i].slice = view.allSlices ? i : std::min(view.resultSlice, slices - 1);
        tiles[i].first = tiles[i].slice * width * height;
        if (tiles.size() > 1) tiles[i].label = resultSliceName(run, i);
    }
    arrangeTiles(tiles, bestColumns(tiles, area));
    return tiles;
}

CanvasOptions resultCanvasOptions(const Evaluation& run, const ViewState& view, std::span<const Tile> tiles) {
    const auto arguments = argumentsOf(run.scenario().fetch.function);
    const bool list = run.coordinates->isList();
    CanvasOptions options{.strip = list ? tiles[0].cells[1] == 1
                                        : arguments.size() < 2 ||
                                              (!arguments[1].isSpatial() && arguments[1].role != Role::Direction &&
                                               arguments[1].role != Role::Row),
                          .rulers = tiles.size() == 1 && (!list || run.coordinates->shape()[1] > 1)};
    options.include(tiles);
    const Extent size = textureLevels(run.scenario())[0].size;
    for (std::size_t axis = 0; view.fitsTexture && !list && tiles.size() == 1 && axis < (options.strip ? 1U : 2U);
         ++axis) {
        const auto side = static_cast<double>(size[axis]);
        if (options.from[axis] > 0 || options.to[axis] < side) continue;
        options.from[axis] = 0;
        options.to[axis] = side;
    }
    if (view.normalizedRulers && liesOverSource(run))
        options.rulerUnit = {static_cast<double>(size[0]), options.strip ? 1 : static_cast<double>(size[1])};
    return options;
}

std::array<double, 4> sampleValues(const SampleImage& samples, std::size_t index) {
    std::array<double, 4> values{};
    std::ranges::transform(samples.sample(index), values.begin(),
                           [&](std::uint32_t word) { return wordValue(samples.evaluation().outcome.kind, word); });
    return values;
}

void outlineCell(const Canvas& canvas, const Tile& tile, std::size_t column, std::size_t row, ImU32 colour) {
    ImRect rect = canvas.cellRect(tile, static_cast<double>(column), static_cast<double>(row));
    rect.Expand(ImMax(ImVec2(em(0.5F), em(0.5F)) - rect.GetSize(), {0, 0}) / 2);
    ImGui::GetWindowDrawList()->AddRect(rect.Min, rect.Max, IM_COL32_BLACK, 0, 0, em(0.22F));
    ImGui::GetWindowDrawList()->AddRect(rect.Min, rect.Max, colour, 0, 0, em(0.1F));
}

void pickSamples(const Scene& scene, const Canvas& canvas, const Tile& tile, std::size_t count) {
    ViewState& view = scene.view;
    const auto mouse = canvas.mouse();
    if (const auto cell = mouse ? tile.cellAt(*mouse) : std::nullopt) {
        const std::size_t sample = tile.first + (*cell)[1] * tile.cells[0] + (*cell)[0];
        if (sample < count) view.hoveredSample = sample;
        if (sample < count && canvas.clicked()) {
            view.pinnedSample = view.pinnedSample == sample ? std::nullopt : std::optional(sample);
            view.probe.reset();
        }
    }
    const auto focus = scene.markedFocus();
    for (const auto& sample : {focus ? focus->sample : std::nullopt, view.pinnedSample}) {
        if (!sample || *sample < tile.first || *sample >= tile.first + tile.cells[0] * tile.cells[1]) continue;
        outlineCell(canvas, tile, (*sample - tile.first) % tile.cells[0], (*sample - tile.first) / tile.cells[0],
                    sample == view.pinnedSample ? pickedColour : IM_COL32_WHITE);
    }
}

void scrubber(const char* name, std::size_t& index, std::size_t count, const std::string& label, float width) {
    if (count < 2) return;
    ImGui::SameLine();
    // The slider keeps its length as the label changes, or it would move under the mouse.
    ImGui::SetNextItemWidth(std::max(std::min(width, ImGui::GetContentRegionAvail().x) * 0.5F, em(2)));
    int value = static_cast<int>(std::min(index, count - 1));
    if (ImGui::SliderInt(fmt::format("##{}", name).c_str(), &value, 0, static_cast<int>(count - 1), "",
                         ImGuiSliderFlags_NoInput))
        index = static_cast<std::size_t>(value);
    markItem(name, label);
    ImGui::SameLine(0, em(0.3F));
    text(label);
}

void sliceChooser(const Scene& scene, const char* name, std::size_t& index, std::size_t count, const std::string& label,
                  float width) {
    if (!scene.isFigure) scrubber(name, index, count, label, width);
    if (!scene.isFigure || count < 2) return;
    ImGui::SameLine();
    text(label, palette().dim);
}

void legendRemark(const std::string& remark) {
    const FontScope small(fonts().text, 0.82F);
    ImGui::SameLine(0, em());
    text(ImGui::GetContentRegionAvail().x > ImGui::CalcTextSize(remark.c_str()).x ? remark : "", palette().dim);
}

float legendHeight() { return em(0.85F) + ImGui::GetStyle().ItemSpacing.y; }

void drawLegend(const ValueRange& range, const Display& display, std::size_t channels) {
    const FontScope small(fonts().text, 0.82F);
    const bool mapped = channels == 1 || (display.solo >= 0 && std::cmp_less(display.solo, channels));
    text(shortNumber(range[0]), palette().dim);
    ImGui::SameLine();
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(0, em(0.2F));
    constexpr int steps = 32;
    const float width = em(6);
    const std::size_t bands = mapped ? 1 : std::min<std::size_t>(channels, 3);
    const float bandHeight = em(0.48F) / static_cast<float>(bands);
    for (std::size_t band = 0; band < bands; ++band) {
        for (int i = 0; i < steps; ++i) {
            const float t = (static_cast<float>(i) + 0.5F) / steps;
            const ImVec4 colour =
                mapped ? mapColour(display.map, t) : ImVec4(band == 0 ? t : 0, band == 1 ? t : 0, band == 2 ? t : 0, 1);
            const ImVec2 at =
                corner + ImVec2(width * static_cast<float>(i) / steps, bandHeight * static_cast<float>(band));
            ImGui::GetWindowDrawList()->AddRectFilled(at, at + ImVec2(width / steps + 1, bandHeight), packed(colour));
        }
    }
    ImGui::Dummy({width, 0});
    ImGui::SameLine();
    text(shortNumber(range[1]), palette().dim);
}

} // namespace texelscope
