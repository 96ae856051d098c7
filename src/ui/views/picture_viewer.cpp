#include "ui/views/picture_viewer.hpp"

#include "ui/views/space/space_view.hpp"
#include "ui/views/texel_marks.hpp"
#include "ui/views/view_support.hpp"
#include "ui/widgets/panes.hpp"
#include "workspace/files/saving.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

std::string placeText(const ValuePicture& picture, std::size_t cell) {
    const Extent place = picture.placeOf(cell);
    return fmt::format("({})", fmt::join(std::span(place).first(picture.size[2] > 1   ? 3
                                                                : picture.size[1] > 1 ? 2
                                                                                      : 1),
                                         ", "));
}

void askToExport(Workspace& workspace, const ValuePicturePtr& picture, const std::string& fileName) {
    askForName(workspace, "Export the numbers as .npy, .csv or .raw", {".npy", ".csv", ".raw"},
               [picture](Workspace& w, const std::filesystem::path& path) {
                   w.tasks.save("Cannot export the numbers", [picture, path] {
                       savePicture(*picture, path);
                       return reportSaved(path);
                   });
               });
    std::string stem = fileName;
    std::ranges::replace_if(stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    workspace.dialogue.fileRequest->suggestedName = stem + ".npy";
}

} // namespace

void PictureViewer::startOver() {
    display_ = {.map = display_.map};
    camera_ = {};
    plane_ = slice_ = 0;
}

Extent PictureViewer::axesOf(const ValuePicture& picture) const {
    constexpr std::array<Extent, 3> planes{{{0, 1, 2}, {0, 2, 1}, {1, 2, 0}}};
    return planes[picture.size[2] > 1 ? plane_ : 0];
}

void PictureViewer::reveal(const ValuePicture& picture, std::size_t cell) {
    const Extent place = picture.placeOf(cell);
    const Extent axes = axesOf(picture);
    slice_ = place[axes[2]];
    const Tile tile = tilesOf(picture, {1, 1})[0];
    const World middle =
        tile.cellCorner(static_cast<double>(place[axes[0]]) + 0.5, static_cast<double>(place[axes[1]]) + 0.5);
    const auto isFar = [&](std::size_t axis) {
        return std::abs(middle[axis] - camera_.centre[axis]) > camera_.span / 3;
    };
    if (camera_.span > 0 && !showsAllSlices_ && (isFar(0) || isFar(1))) camera_.centre = middle;
}

const PictureViewer::Uploaded& PictureViewer::uploaded(const ValuePicturePtr& picture, std::span<const Shown> wanted) {
    uploads_.remove_if(
        [&](const Uploaded& old) { return std::ranges::count(wanted, old.picture, &Shown::picture) == 0; });
    if (const auto found = std::ranges::find(uploads_, picture, &Uploaded::picture); found != uploads_.end())
        return *found;
    Uploaded& fresh = uploads_.emplace_back();
    fresh.picture = picture;
    try {
        if (picture->cellCount() == 0) refuse("it is smaller than one value of this type");
        fresh.values.upload(picture->format, picture->values.view());
        if (!picture->isMissing.empty()) fresh.isMissing.upload({ScalarType::Uint8, 1}, picture->isMissing.view());
    } catch (const UserError& error) {
        fresh.failure = error.what();
    }
    return fresh;
}

ValueRange PictureViewer::rangeFor(const Shown& shown, std::span<const Shown> all) const {
    if (shown.isDifference) {
        const auto [low, high] = rangeOf(shown.picture->statistics, display_);
        const float largest = std::max(std::abs(low), std::abs(high));
        return {-largest, largest};
    }
    Statistics joined = shown.picture->statistics;
    for (const Shown& other : all) {
        for (std::size_t c = 0; !other.isDifference && c < joined.components.size(); ++c)
            joined.components[c].merge(other.picture->statistics.components.at(c));
    }
    return display_.manualRange.value_or(rangeOf(joined, display_));
}

Display PictureViewer::displayFor(const Shown& shown) const {
    Display display = display_;
    if (shown.isDifference) display.map = ColourMap::Diverging;
    return display;
}

std::vector<Tile> PictureViewer::tilesOf(const ValuePicture& picture, ImVec2 area) const {
    const Extent axes = axesOf(picture);
    const Extent& size = picture.size;
    const Extent strides{1, size[0], size[0] * size[1]};
    const std::size_t slices = size[axes[2]];
    const auto width = static_cast<double>(size[axes[0]]);
    const auto height = static_cast<double>(size[axes[1]]);
    std::vector<Tile> tiles(showsAllSlices_ ? std::min(slices, mostTiles) : 1);
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const std::size_t slice = showsAllSlices_ ? i : std::min(slice_, slices - 1);
        // A few slices that are seen from the side are drawn thicker.
        tiles[i] = {.to = {width, axes[2] == 2 ? height : std::max(height, width / 4)},
                    .cells = {size[axes[0]], size[axes[1]]},
                    .first = slice * strides[axes[2]],
                    .slice = slice,
                    .label = tiles.size() > 1 ? fmt::format("{} {}", "xyz"[axes[2]], slice) : "",
                    .axes = axes,
                    .stride = {{strides[axes[0]], strides[axes[1]]}}};
    }
    arrangeTiles(tiles, bestColumns(tiles, area));
    return tiles;
}

void PictureViewer::drawSliceChoices(const ValuePicture& picture) {
    heading("Slices");
    if (segmented(name_ + ".plane", std::to_array<std::string_view>({"xy", "xz", "yz"}), plane_)) camera_ = {};
    ImGui::SameLine();
    if (toggleButton("All slices", showsAllSlices_,
                     fmt::format("Shows the first {} at once", std::min(picture.size[2], mostTiles))))
        camera_ = {};
    ImGui::SameLine();
    toggleButton("3D", showsVolume_, "Shows the slices as a body, cut by the chosen one");
    if (!showsVolume_) return;
    ImGui::SameLine();
    toggleButton("See through", seesThrough_, "Draws low values clear, and high ones dense");
}

void PictureViewer::drawToolbar(std::span<const Shown> pictures, Workspace& workspace, const std::string& fileName) {
    const ValuePicture& first = *pictures[0].picture;
    ImGui::PushID(name_.c_str());
    popupButton(
        "Display",
        [&] {
            if (first.size[2] > 1) drawSliceChoices(first);
            drawColourChoices(display_, rangeFor(pictures[0], pictures));
            ImGui::Separator();
            if (button("Fit")) camera_ = {};
            tooltip("Shows everything (F). The wheel zooms about the cursor, and dragging pans");
            ImGui::SameLine();
            toggleButton("Histogram", showsHistogram_, "Shows each channel's range, mean and histogram");
            ImGui::SameLine();
            if (!button("Export...")) return;
            askToExport(workspace, pictures[0].picture, fileName);
            ImGui::CloseCurrentPopup();
        },
        name_ + ".display");
    drawChannelChoice(display_, first.format.channels);
    const std::size_t axis = axesOf(first)[2];
    slice_ = std::min(slice_, first.size[axis] - 1);
    if (first.size[axis] > 1 && (!showsAllSlices_ || showsVolume_)) {
        sameLineIfFits(em(7));
        ImGui::Dummy({0, 0});
        scrubber((name_ + ".slice").c_str(), slice_, first.size[axis], fmt::format("{} {}", "xyz"[axis], slice_),
                 em(10));
    }
    ImGui::PopID();
}

void PictureViewer::drawVolume(const Shown& shown, std::span<const Shown> all, PictureRenderer& renderer) {
    const ValuePicture& picture = *shown.picture;
    const TexelImage& image = uploaded(shown.picture, all).values;
    SpacePicture volume{.texels = &image,
                        .size = picture.size,
                        .range = rangeFor(shown, all),
                        .display = displayFor(shown),
                        .seesThrough = seesThrough_};
    if (axesOf(picture)[2] == 2)
        volume.cut = {&image,
                      {picture.size[0], picture.size[1]},
                      slice_ * picture.size[0] * picture.size[1],
                      volume.range,
                      Affine{.offset = {0, 0, -static_cast<double>(slice_) - 0.5}}};
    drawPlainVolume(renderer, volume, pose_);
}

std::optional<std::size_t> PictureViewer::drawFlat(const Shown& shown, std::span<const Shown> all,
                                                   PictureRenderer& renderer, std::optional<std::size_t> marked,
                                                   const std::function<std::string(std::size_t)>& describe) {
    const ValuePicture& picture = *shown.picture;
    const Uploaded& images = uploaded(shown.picture, all);
    const ImVec2 room = ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight());
    const std::vector<Tile> tiles = tilesOf(picture, room);
    CanvasOptions options{.strip = picture.size[1] * picture.size[2] == 1, .rulers = tiles.size() == 1};
    options.include(tiles);
    options.rulerUnit[1] = tiles[0].to[1] / static_cast<double>(tiles[0].cells[1]);
    const std::string name = &shown == all.data() ? name_ : fmt::format("{}.{}", name_, &shown - all.data());
    const Canvas canvas(name.c_str(), room, camera_, options);
    const Picture drawn{.image = &images.values,
                        .end = picture.cellCount(),
                        .range = rangeFor(shown, all),
                        .display = displayFor(shown),
                        .affected = picture.isMissing.empty() ? nullptr : &images.isMissing,
                        .affectedByCell = true,
                        .hidesAffected = true};
    const Canvas::CellValues stored = texelValuesIn(picture.values, picture.format);
    markArea(name + ".tile", {canvas.toScreen(tiles[0].from), canvas.toScreen(tiles[0].to)});
    std::optional<std::size_t> hovered;
    for (const Tile& tile : tiles) {
        canvas.drawTile(renderer, tile, drawn, stored, [&](std::size_t cell) { return picture.has(cell); });
        if (const auto cell = canvas.mouse() ? tile.cellAt(*canvas.mouse()) : std::nullopt)
            hovered = tile.first + (*cell)[0] * (*tile.stride)[0] + (*cell)[1] * (*tile.stride)[1];
        const Extent place = picture.placeOf(marked.value_or(0));
        if (marked && place[tile.axes[2]] == tile.slice)
            outlineCell(canvas, tile, place[tile.axes[0]], place[tile.axes[1]]);
    }
    if (hovered >= picture.cellCount()) hovered.reset();
    if (const std::optional<std::size_t> cell = hovered ? hovered : marked; cell && *cell < picture.cellCount()) {
        const std::string more = describe && hovered ? describe(*cell) : "";
        const std::string tag =
            fmt::format("{}: {}{}{}", placeText(picture, *cell), picture.has(*cell) ? picture.textAt(*cell) : "none",
                        more.empty() ? "" : ", ", more);
        const FontScope small(fonts().text, 0.86F);
        drawTag(canvas.area().GetBL() + ImVec2(2, -2), {0, 1}, tag);
        markArea(name + (hovered ? ".hovered" : ".marked"), canvas.area(), tag);
    }
    return canvas.clicked() ? hovered : std::nullopt;
}

void PictureViewer::drawHistogram(const ValuePicturePtr& picture) {
    const auto* const answer = histograms_.ask(picture, [](const ValuePicturePtr& of) {
        const std::size_t channels = of->format.channels;
        return histogramsOf(of->statistics, of->cellCount() * channels, [&](std::size_t i) {
            return of->has(i / channels) ? of->valueAt(i / channels, i % channels)
                                         : std::numeric_limits<double>::quiet_NaN();
        });
    });
    ImGui::BeginChild("histogram", {0, em(7)}, 0, unscrolled);
    drawStatistics(picture->statistics,
                   answer != nullptr && answer->key == picture ? answer->value.value_or(Histograms()) : Histograms(),
                   display_);
    ImGui::EndChild();
}

std::optional<std::size_t> PictureViewer::draw(std::span<const Shown> pictures, PictureRenderer& renderer,
                                               std::optional<std::size_t> marked,
                                               const std::function<std::string(std::size_t)>& describe) {
    if (!ImGui::GetIO().WantTextInput && ImGui::IsKeyChordPressed(ImGuiKey_F)) camera_ = {};
    ImGui::PushID(name_.c_str());
    if (showsHistogram_ && pictures.back().isDifference) caption("These figures are of the difference.");
    if (showsHistogram_) drawHistogram(pictures.back().isDifference ? pictures.back().picture : pictures[0].picture);
    else histograms_.forget();
    const ImVec2 gap = ImGui::GetStyle().ItemSpacing;
    const ImVec2 room = ImGui::GetContentRegionAvail() + gap;
    const std::vector<Tile> shapes(pictures.size(), tilesOf(*pictures[0].picture, room)[0]);
    const std::size_t columns = bestColumns(shapes, room);
    const ImVec2 size =
        ImFloor(room / ImVec2(static_cast<float>(columns), static_cast<float>(divideUp(pictures.size(), columns)))) -
        gap;
    std::optional<std::size_t> clicked;
    for (std::size_t i = 0; i < pictures.size(); ++i) {
        const Shown& shown = pictures[i];
        if (i % columns != 0) ImGui::SameLine();
        ImGui::BeginChild(static_cast<ImGuiID>(ImGui::GetID(static_cast<int>(i))), ImMax(size, {1, 1}), 0, unscrolled);
        const bool isWhole = shown.picture->cellCount() == texelCount(shown.picture->size);
        if (const std::string& failure = uploaded(shown.picture, pictures).failure; !failure.empty()) {
            paragraph(fmt::format("This cannot be drawn: {}.", failure), palette().warning);
        } else {
            if (showsVolume_ && shown.picture->size[2] > 1 && isWhole) drawVolume(shown, pictures, renderer);
            else if (const auto cell = drawFlat(shown, pictures, renderer, marked, describe)) clicked = cell;
            const ValueRange range = rangeFor(shown, pictures);
            if (!shown.title.empty()) {
                const FontScope small(fonts().text, 0.82F);
                text(printable(shown.title));
                ImGui::SameLine();
            }
            drawLegend(range, displayFor(shown), shown.picture->format.channels);
            markItem(fmt::format("{}.range.{}", name_, i), fmt::format("{} {}", range[0], range[1]));
        }
        ImGui::EndChild();
    }
    ImGui::PopID();
    return clicked;
}

} // namespace texelscope
