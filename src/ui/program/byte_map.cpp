#include "ui/program/byte_map.hpp"

#include "base/limits.hpp"
#include "ui/views/view_support.hpp"

namespace texelscope {

namespace {

constexpr std::size_t mostMappedBytes = 8 * limits::mebibyte;

struct ByteKind {
    const char* name;
    ImU32 colour;
};

constexpr auto byteKinds = std::to_array<ByteKind>({{"padding", IM_COL32(84, 90, 104, 255)},
                                                    {"never filled", IM_COL32(22, 24, 30, 255)},
                                                    {"filled", IM_COL32(46, 110, 84, 255)},
                                                    {"read", IM_COL32(90, 160, 240, 255)},
                                                    {"written", IM_COL32(240, 184, 73, 255)},
                                                    {"padding or unfilled, and accessed", IM_COL32(255, 80, 70, 255)}});

const ByteKind& kindOfByte(std::byte marks) {
    const auto has = [&](std::uint8_t mark) { return (static_cast<std::uint8_t>(marks) & mark) != 0; };
    const bool isTouched = has(byte_marks::read) || has(byte_marks::written);
    if (isTouched && (has(byte_marks::padding) || !has(byte_marks::filled))) return byteKinds[5];
    if (isTouched) return byteKinds[has(byte_marks::written) ? 4 : 3];
    return byteKinds[has(byte_marks::padding) ? 0 : has(byte_marks::filled) ? 2 : 1];
}

void drawByteLegend() {
    const FontScope small(fonts().text, 0.82F);
    for (const ByteKind& kind : byteKinds) {
        if (&kind != byteKinds.data()) ImGui::SameLine(0, em(0.5F));
        ImGui::Dummy({em(0.6F), em(0.8F)});
        ImGui::GetWindowDrawList()->AddRectFilled(ImGui::GetItemRectMin() + ImVec2(0, em(0.15F)),
                                                  ImGui::GetItemRectMax(), kind.colour);
        ImGui::SameLine(0, em(0.2F));
        text(&kind == &byteKinds.back() ? "stray" : kind.name, palette().dim);
    }
}

} // namespace

const char* nameOfByteKind(std::byte marks) { return kindOfByte(marks).name; }

void ByteMap::draw(const std::shared_ptr<const Snapshot>& snapshot, std::size_t rowBytes, PictureRenderer& renderer) {
    if (std::exchange(shown_, snapshot) != snapshot) {
        std::vector<ImU32> colours(count_ = std::min(snapshot->marks.size(), mostMappedBytes));
        for (std::size_t i = 0; i < colours.size(); ++i) colours[i] = kindOfByte(snapshot->marks[i]).colour;
        image_.upload({ScalarType::Uint8, 4}, std::as_bytes(std::span(colours)));
    }
    if (count_ < snapshot->bytes.size()) caption("The map has the first 8 MiB.");
    const std::size_t rows = divideUp(count_, rowBytes);
    const auto width = static_cast<double>(rowBytes);
    const double rowHeight = std::max(1.0, std::min(width / 16, width / 2 / static_cast<double>(rows)));
    const Tile tile{.to = {width, static_cast<double>(rows) * rowHeight}, .cells = {rowBytes, rows}};
    {
        const Canvas canvas("memory", ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight()), camera_,
                            {.to = tile.to, .strip = rows == 1 && rowHeight == 1, .rulerUnit = {1, rowHeight}});
        canvas.drawTile(renderer, tile, {.image = &image_, .end = count_, .range = {0, 255}}, nullptr);
        markArea("memory.tile", {canvas.toScreen(tile.from), canvas.toScreen(tile.to)});
        const auto cell = canvas.mouse() ? tile.cellAt(*canvas.mouse()) : std::nullopt;
        if (const std::size_t byte = cell ? (*cell)[1] * rowBytes + (*cell)[0] : count_; byte < count_) {
            const std::string tag =
                fmt::format("row {}, byte {}: {}", (*cell)[1], (*cell)[0], nameOfByteKind(snapshot->marks[byte]));
            drawTag(canvas.area().GetBL() + ImVec2(2, -2), {0, 1}, tag);
            markArea("memory.hovered", canvas.area(), tag);
        }
    }
    drawByteLegend();
}

} // namespace texelscope
