#include "ui/views/canvas.hpp"

#include "ui/widgets/widgets.hpp"

#include <cmath>

namespace texelscope {

namespace {

/// Dear ImGui's vertices are floats, which far off screen lose the precision that clipping needs.
float onScreen(double pixels) { return static_cast<float>(std::clamp(std::isnan(pixels) ? 0 : pixels, -1e5, 1e5)); }

double tickStep(double atLeast) {
    const double power = std::pow(10, std::floor(std::log10(atLeast)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * power >= atLeast) return factor * power;
    }
    return 10 * power;
}

/// Of a tile's height, for its label.
constexpr double gapAboveTile = 0.2;

} // namespace

ImU32 inkOn(const ImVec4& colour) {
    return 0.3F * colour.x + 0.59F * colour.y + 0.11F * colour.z > 0.55F ? IM_COL32_BLACK : IM_COL32_WHITE;
}

ImVec4 colourOfValues(const std::array<double, 4>& values, std::size_t channels, const ValueRange& range,
                      const Display& display) {
    const auto level = [&](std::size_t c) {
        const double share = c < channels ? (values[c] - range[0]) / (range[1] - range[0]) : 0;
        return share > 0 ? static_cast<float>(std::min(share, 1.0)) : 0;
    };
    const bool solo = display.solo >= 0 && std::cmp_less(display.solo, channels);
    return solo || channels == 1 ? mapColour(display.map, level(solo ? static_cast<std::size_t>(display.solo) : 0))
                                 : ImVec4(level(0), level(1), level(2), 1);
}

World Tile::cellCorner(double x, double y) const {
    return {from[0] + x * (to[0] - from[0]) / static_cast<double>(cells[0]),
            from[1] + y * (to[1] - from[1]) / static_cast<double>(cells[1])};
}

World Tile::toCells(const World& place) const {
    return {(place[0] - from[0]) / (to[0] - from[0]) * static_cast<double>(cells[0]),
            (place[1] - from[1]) / (to[1] - from[1]) * static_cast<double>(cells[1])};
}

std::optional<std::array<std::size_t, 2>> Tile::cellAt(const World& place) const {
    const auto [x, y] = toCells(place);
    if (!(x >= 0 && y >= 0 && x < static_cast<double>(cells[0]) && y < static_cast<double>(cells[1])))
        return std::nullopt;
    return std::array{static_cast<std::size_t>(x), static_cast<std::size_t>(y)};
}

void arrangeTiles(std::span<Tile> tiles, std::size_t columns) {
    const World step{std::abs(tiles[0].to[0] - tiles[0].from[0]) * 1.08,
                     std::abs(tiles[0].to[1] - tiles[0].from[1]) * (tiles[0].cells[1] == 1 ? 1.6 : 1 + gapAboveTile)};
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const std::array place{i % columns, i / columns};
        for (std::size_t axis = 0; axis < 2; ++axis) {
            tiles[i].from[axis] += step[axis] * static_cast<double>(place[axis]);
            tiles[i].to[axis] += step[axis] * static_cast<double>(place[axis]);
        }
    }
}

std::size_t bestColumns(std::span<const Tile> tiles, ImVec2 area) {
    const auto zoom = [&](std::size_t columns) {
        return std::min(area.x / (static_cast<double>(columns) * std::abs(tiles[0].to[0] - tiles[0].from[0])),
                        area.y / (static_cast<double>(divideUp(tiles.size(), columns)) *
                                  std::abs(tiles[0].to[1] - tiles[0].from[1])));
    };
    std::size_t best = 1;
    for (std::size_t columns = 2; columns <= tiles.size(); ++columns)
        best = zoom(columns) > zoom(best) ? columns : best;
    return best;
}

void CanvasOptions::include(std::span<const Tile> tiles) {
    from = to = tiles[0].from;
    for (const Tile& tile : tiles) {
        for (std::size_t axis = 0; axis < 2; ++axis) {
            from[axis] = std::min({from[axis], tile.from[axis], tile.to[axis]});
            to[axis] = std::max({to[axis], tile.from[axis], tile.to[axis]});
        }
    }
    if (!tiles[0].label.empty()) from[1] -= gapAboveTile * std::abs(tiles[0].to[1] - tiles[0].from[1]);
}

Canvas::Canvas(const char* name, ImVec2 size, Camera& camera, const CanvasOptions& options) : options_(options) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    outer_ = {corner, corner + ImMax(size, {em(3), em(3)})};
    area_ = {corner + (options.rulers ? ImFloor(ImVec2(options.strip && options.to[1] <= 1 ? 0 : em(1.9F), em(1)))
                                      : ImVec2()),
             outer_.Max};
    if (options.hasHandles) ImGui::SetNextItemAllowOverlap();
    ImGui::InvisibleButton(name, outer_.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
    markArea(name, area_);
    hovered_ = ImGui::IsItemHovered() && area_.Contains(ImGui::GetMousePos());
    look(camera);
    handleInput(camera);
    look(camera);
    ImGui::GetWindowDrawList()->AddRectFilled(area_.Min, area_.Max, packed(palette().canvas));
    if (options.rulers) drawRuler(0);
    if (options.rulers) drawRuler(1);
    ImGui::PushClipRect(area_.Min, area_.Max, true);
}

Canvas::~Canvas() { ImGui::PopClipRect(); }

void Canvas::look(const Camera& camera) {
    const World extent{std::max(options_.to[0] - options_.from[0], 1e-9),
                       std::max(options_.to[1] - options_.from[1], 1e-9)};
    const World fitting{0.94 * area_.GetWidth() / extent[0], 0.94 * area_.GetHeight() / extent[1]};
    centre_ = {(options_.from[0] + options_.to[0]) / 2, (options_.from[1] + options_.to[1]) / 2};
    pixelsPerUnit_[0] = options_.strip ? fitting[0] : std::min(fitting[0], fitting[1]);
    if (camera.span > 0) {
        pixelsPerUnit_[0] = area_.GetWidth() / camera.span;
        centre_ = {camera.centre[0], options_.strip ? centre_[1] : camera.centre[1]};
    }
    const float tallestRow = std::clamp(area_.GetHeight() * 0.4F, em(4.5F), em(10));
    pixelsPerUnit_[1] = options_.strip ? std::min<double>(fitting[1], tallestRow) : pixelsPerUnit_[0];
}

void Canvas::handleInput(Camera& camera) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool active = ImGui::IsItemActive();
    leftHeld_ = active && ImGui::IsMouseDown(ImGuiMouseButton_Left);
    clicked_ = hovered_ && ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
               !ImGui::IsMouseDragPastThreshold(ImGuiMouseButton_Left);
    const bool dragged =
        active && (ImGui::IsMouseDragging(ImGuiMouseButton_Right) || ImGui::IsMouseDragging(ImGuiMouseButton_Middle) ||
                   (options_.leftButtonPans && ImGui::IsMouseDragging(ImGuiMouseButton_Left)));
    float zoomSteps = hovered_ ? io.MouseWheel : 0;
    if (hovered_ && !io.WantTextInput && !io.KeyCtrl)
        zoomSteps +=
            (ImGui::IsKeyPressed(ImGuiKey_Equal) ? 2.0F : 0.0F) - (ImGui::IsKeyPressed(ImGuiKey_Minus) ? 2.0F : 0.0F);
    if (!dragged && zoomSteps == 0) return;

    const double span = area_.GetWidth() / pixelsPerUnit_[0];
    const double widest = 50 * std::max({options_.to[0] - options_.from[0], options_.to[1] - options_.from[1], 1.0});
    const double newSpan = std::clamp(span * std::pow(1.25, -zoomSteps), 1.0 / 64, widest);
    const World anchor = toWorld(io.MousePos);
    const World moved{dragged ? io.MouseDelta.x : 0.0, dragged ? io.MouseDelta.y : 0.0};
    for (std::size_t axis = 0; axis < 2; ++axis)
        camera.centre[axis] =
            anchor[axis] + (centre_[axis] - anchor[axis]) * newSpan / span - moved[axis] / pixelsPerUnit_[axis];
    camera.span = newSpan;
}

ImVec2 Canvas::toScreen(const World& place) const {
    return area_.GetCenter() + ImVec2(onScreen((place[0] - centre_[0]) * pixelsPerUnit_[0]),
                                      onScreen((place[1] - centre_[1]) * pixelsPerUnit_[1]));
}

World Canvas::toWorld(ImVec2 position) const {
    const ImVec2 offset = position - area_.GetCenter();
    return {centre_[0] + offset.x / pixelsPerUnit_[0], centre_[1] + offset.y / pixelsPerUnit_[1]};
}

ImRect Canvas::cellRect(const Tile& tile, double x, double y) const {
    const ImVec2 a = toScreen(tile.cellCorner(x, y));
    const ImVec2 b = toScreen(tile.cellCorner(x + 1, y + 1));
    return {ImMin(a, b), ImMax(a, b)};
}

std::optional<World> Canvas::mouse() const {
    return hovered_ || leftHeld_ ? std::optional(toWorld(ImGui::GetMousePos())) : std::nullopt;
}

void Canvas::drawTile(PictureRenderer& renderer, const Tile& tile, Picture picture, const CellValues& values,
                      const std::function<bool(std::size_t)>& hasValue) const {
    picture.size = tile.cells;
    picture.first = tile.first;
    picture.stride = tile.stride;
    const World middle{area_.GetCenter().x, area_.GetCenter().y};
    for (std::size_t axis = 0; axis < 2; ++axis) {
        picture.origin[axis] = middle[axis] + (tile.from[axis] - centre_[axis]) * pixelsPerUnit_[axis];
        picture.cellSize[axis] =
            (tile.to[axis] - tile.from[axis]) * pixelsPerUnit_[axis] / static_cast<double>(tile.cells[axis]);
    }
    const ImRect bounds(ImMin(toScreen(tile.from), toScreen(tile.to)), ImMax(toScreen(tile.from), toScreen(tile.to)));
    const ImRect reach = picture.outside[0] ? area_ : bounds;
    if (!reach.Overlaps(area_)) return;
    ImGui::PushClipRect(reach.Min, reach.Max + ImVec2(1, 1), true);
    renderer.add(picture);
    ImGui::PopClipRect();
    drawCells(tile, picture, values, hasValue);
    ImGui::GetWindowDrawList()->AddRect(bounds.Min - ImVec2(1, 1), bounds.Max + ImVec2(1, 1),
                                        packed(palette().dim, 0.7F));
    const FontScope small(fonts().text, 0.82F);
    const ImVec2 label = ImGui::CalcTextSize(tile.label.c_str());
    const double room = bounds.GetHeight() * (tile.cells[1] == 1 ? 0.6 : gapAboveTile);
    if (bounds.GetWidth() >= label.x && room >= 0.9 * label.y)
        ImGui::GetWindowDrawList()->AddText(ImFloor(bounds.Min - ImVec2(0, label.y + 1)), packed(palette().dim),
                                            tile.label.c_str());
}

void Canvas::drawCells(const Tile& tile, const Picture& picture, const CellValues& values,
                       const std::function<bool(std::size_t)>& hasValue) const {
    const World cell{std::abs(picture.cellSize[0]), std::abs(picture.cellSize[1])};
    if (std::min(cell[0], cell[1]) < em(1.1F)) return;
    const World a = tile.toCells(toWorld(area_.Min));
    const World b = tile.toCells(toWorld(area_.Max));
    const auto limit = [&](std::size_t axis, double value) {
        return static_cast<std::size_t>(std::clamp(value, 0.0, static_cast<double>(tile.cells[axis])));
    };

    const std::size_t channels = picture.image->format().channels;
    const bool solo = picture.display.solo >= 0 && std::cmp_less(picture.display.solo, channels);
    const std::size_t lines = solo ? 1 : channels;
    const auto stride = tile.stride.value_or(std::array<std::size_t, 2>{1, tile.cells[0]});
    const auto shortStripFitsLarge = [&] {
        constexpr std::size_t mostMeasured = 32;
        const FontScope large(fonts().mono, 1.25F);
        bool fits = values && channels == 1 && tile.cells[1] == 1 && tile.cells[0] <= mostMeasured;
        for (std::size_t x = 0; fits && x < tile.cells[0] && tile.first + x * stride[0] < picture.end; ++x)
            fits =
                ImGui::CalcTextSize(shortNumber(values(tile.first + x * stride[0])[0]).c_str()).x + em(0.5F) < cell[0];
        return fits;
    };
    const bool isLarge = cell[1] > em(1.6F) * static_cast<double>(lines) && (cell[0] > em(6) || shortStripFitsLarge());
    const FontScope mono(fonts().mono, isLarge ? 1.25F : 0.88F);
    const float lineHeight = ImGui::GetFontSize();
    const bool numbers =
        values &&
        cell[0] >= em(lines == 1 && kindOf(picture.image->format().type) != ChannelKind::Float ? 1.15F : 1.5F) &&
        cell[1] >= lineHeight * static_cast<double>(lines) + 2;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    for (std::size_t y = limit(1, std::min(a[1], b[1])); y < limit(1, std::max(a[1], b[1]) + 1); ++y) {
        for (std::size_t x = limit(0, std::min(a[0], b[0])); x < limit(0, std::max(a[0], b[0]) + 1); ++x) {
            const std::size_t index = tile.first + y * stride[1] + x * stride[0];
            if (index >= picture.end) continue;
            const ImRect rect = cellRect(tile, static_cast<double>(x), static_cast<double>(y));
            for (const ImVec2 end : {rect.GetTR() + ImVec2(0, 1), rect.GetBL() + ImVec2(1, 0)})
                draw.AddRectFilled(ImFloor(rect.Min), ImFloor(end), IM_COL32(0, 0, 0, 60));
            if (!numbers || (hasValue && !hasValue(index))) continue;
            const std::array<double, 4> shown = values(index);
            const ImU32 ink = inkOn(colourOfValues(shown, channels, picture.range, picture.display));
            for (std::size_t line = 0; line < lines; ++line) {
                const double value = shown[solo ? static_cast<std::size_t>(picture.display.solo) : line];
                const std::string label = numberWithin(value, rect.GetWidth() - 2);
                const ImVec2 offset(-ImGui::CalcTextSize(label.c_str()).x / 2,
                                    lineHeight * (static_cast<float>(line) - static_cast<float>(lines) / 2));
                draw.AddText(ImFloor(rect.GetCenter() + offset), ink, label.c_str());
            }
        }
    }
}

void Canvas::drawRuler(std::size_t axis) const {
    const FontScope small(fonts().text, 0.76F);
    const double unit = options_.rulerUnit[axis];
    const bool rows = axis == 1 && options_.strip;
    double step = tickStep(em(axis == 0 ? 2.4F : 1.6F) / (pixelsPerUnit_[axis] * unit));
    if (rows) step = std::max(step, 1.0);
    const double first = std::ceil((rows ? 0 : toWorld(area_.Min)[axis]) / unit / step);
    const double last = (rows ? options_.to[1] - 0.5 : toWorld(area_.Max)[axis]) / unit / step;
    if (rows && options_.to[1] <= 1) return;
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    for (int i = 0; i < 200 && first + i <= last; ++i) {
        const double value = (first + i) * step + 0.0;
        const ImVec2 at = toScreen({value * unit, rows ? value + 0.5 : value * unit});
        const std::string label = fmt::format("{:.6g}", value);
        const ImVec2 size = ImGui::CalcTextSize(label.c_str());
        const ImVec2 foot = axis == 0 ? ImVec2(at.x, area_.Min.y) : ImVec2(area_.Min.x, at.y);
        const ImVec2 corner =
            foot - (axis == 0 ? ImVec2(size.x / 2, size.y + em(0.2F)) : ImVec2(size.x + em(0.3F), size.y / 2));
        draw.AddLine(foot, foot - (axis == 0 ? ImVec2(0, em(0.2F)) : ImVec2(em(0.2F), 0)), packed(palette().dim));
        if (corner.x + size.x <= outer_.Max.x && corner.y + size.y <= outer_.Max.y &&
            corner.x >= outer_.Min.x - em(0.4F))
            draw.AddText(ImFloor(corner), packed(palette().dim), label.c_str());
    }
}

} // namespace texelscope
