#include "ui/views/thumbnail_view.hpp"

#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

void drawSmallPicture(PictureRenderer& renderer, const SmallPicture& small, const TexelImage& image, ImRect area,
                      const SmallPicture& shapedAs) {
    const ImVec2 cells(static_cast<float>(small.size[0]), static_cast<float>(small.size[1]));
    const ImVec2 shape(static_cast<float>(shapedAs.size[0]), static_cast<float>(shapedAs.size[1]));
    ImVec2 size = shape * std::min(area.GetWidth() / shape.x, area.GetHeight() / shape.y);
    size = ImMax(size, area.GetSize() / 2.5F);
    area = {ImFloor(area.GetCenter() - size / 2), ImFloor(area.GetCenter() + size / 2)};
    ImGui::PushClipRect(area.Min, area.Max, true);
    renderer.add(Picture{.image = &image,
                         .size = small.size,
                         .origin = {area.Min.x, area.Min.y},
                         .cellSize = {area.GetWidth() / cells.x, area.GetHeight() / cells.y},
                         .range = rangeOf(small.statistics, {})});
    ImGui::PopClipRect();
}

} // namespace

void ThumbnailView::show(Thumbnail thumbnail) {
    thumbnail_ = std::move(thumbnail);
    for (const auto& [small, image] : {std::tie(thumbnail_.source, source_), std::tie(thumbnail_.result, result_)}) {
        if (!small.values.empty())
            image.upload({ScalarType::Float32, small.channels}, std::as_bytes(std::span(small.values)));
    }
}

ImRect ThumbnailView::draw(PictureRenderer& renderer, const ImRect& room, float gap) const {
    const bool hasSource = !thumbnail_.source.values.empty();
    const bool hasResult = !thumbnail_.result.values.empty();
    const float share = hasSource && hasResult ? (room.GetWidth() - gap) / 2 : room.GetWidth();
    const ImRect resultRoom({room.Max.x - share, room.Min.y}, room.Max);
    if (hasSource)
        drawSmallPicture(renderer, thumbnail_.source, source_, {room.Min, {room.Min.x + share, room.Max.y}},
                         thumbnail_.source);
    if (hasResult)
        drawSmallPicture(renderer, thumbnail_.result, result_, resultRoom,
                         hasSource && thumbnail_.resultIsShapedAsSource ? thumbnail_.source : thumbnail_.result);
    return resultRoom;
}

} // namespace texelscope
