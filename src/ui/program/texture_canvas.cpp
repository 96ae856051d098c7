#include "ui/program/texture_canvas.hpp"

#include "ui/views/view_support.hpp"

namespace texelscope {

void TextureCanvas::follow(const Point& point, const Footprint& footprint, const Aim& aim) {
    if (std::exchange(followed_, point) == point) return;
    level_ = footprint.level.level;
    slice_ = static_cast<std::size_t>(
        footprint.tapCount > 0 && level_ > 0 ? std::max<std::int64_t>(footprint.taps[0].texel[2], 0) : aim.slice);
}

Tile TextureCanvas::chooseTile(const std::string& name, const Evaluation& texture) {
    const std::vector<Level>& levels = texture.source->levels;
    const bool layersAsRows = rowsAreLayers(texture.scenario());
    level_ = std::min(level_, levels.size() - 1);
    scrubber((name + ".level").c_str(), level_, levels.size(), fmt::format("level {}", level_), em(5));
    const Level& level = levels[level_];
    const std::size_t slices = layersAsRows ? 1 : level.size[2];
    slice_ = std::min(slice_, slices - 1);
    scrubber((name + ".slice").c_str(), slice_, slices, sliceName(texture.scenario(), slice_), em(7));
    isOneOfSlices_ = slices > 1 && level_ == 0;
    const std::size_t rows = layersAsRows ? 2 : 1;
    return {{0, 0},
            {static_cast<double>(levels[0].size[0]), static_cast<double>(levels[0].size[rows])},
            {level.size[0], level.size[rows]},
            level.index(0, 0, slice_),
            slice_,
            level_};
}

World TextureCanvas::placeOf(const Evaluation& texture, const Aim& aim) {
    // In a strip, the numbers have the middle.
    constexpr double belowNumber = 0.85;
    if (rowsAreLayers(texture.scenario())) return {aim.x, static_cast<double>(aim.slice) + belowNumber};
    return {aim.x, texture.source->levels[0].size[1] == 1 ? belowNumber : aim.y};
}

void uploadTexels(TexelImage& image, const Evaluation& texture) {
    const std::optional<SourceTexels>& source = texture.source;
    if (!source) refuse("the texture is too large to show");
    image.upload(source->format, source->memory.view().first(source->statistics.samples * source->format.bytes()));
}

} // namespace texelscope
