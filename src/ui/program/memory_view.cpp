#include "ui/program/memory_view.hpp"

#include "base/limits.hpp"
#include "ui/views/texel_marks.hpp"

#include <cmath>
#include <ranges>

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

/// For a block of structs, whose type is not known. Doubles give themselves away by halves that are no likely floats.
TexelFormat guessedFormat(std::span<const std::byte> bytes) {
    constexpr std::size_t mostLookedAt = 4096;
    const auto isLikely = [](double value) { return std::abs(value) > 1e-9 && std::abs(value) < 1e12; };
    std::size_t doubles = 0;
    std::size_t floats = 0;
    for (std::size_t i = 0; i < std::min(bytes.size() / sizeof(double), mostLookedAt); ++i) {
        doubles += isLikely(loadScalar(ScalarType::Float64, bytes.data(), i)) ? 1U : 0U;
        floats += isLikely(loadScalar(ScalarType::Float32, bytes.data(), 2 * i)) ? 1U : 0U;
    }
    return {doubles > 2 * floats ? ScalarType::Float64 : ScalarType::Float32};
}

const ByteKind& kindOfByte(std::byte marks) {
    const auto has = [&](std::uint8_t mark) { return (static_cast<std::uint8_t>(marks) & mark) != 0; };
    const bool isTouched = has(byte_marks::read) || has(byte_marks::written);
    if (isTouched && (has(byte_marks::padding) || !has(byte_marks::filled))) return byteKinds[5];
    if (isTouched) return byteKinds[has(byte_marks::written) ? 4 : 3];
    return byteKinds[has(byte_marks::padding) ? 0 : has(byte_marks::filled) ? 2 : 1];
}

/// Such as "d_out, line 23": the name is what follows the & in the allocation.
std::string blockTitle(const ProgramScene& scene, const InspectedBlock& block) {
    const std::string_view line = scene.result.sources.textAt(block.allocatedAt.line());
    const std::string_view rest = line.substr(std::min(line.find('&', line.find("cuda")), line.size()));
    const std::string_view name = rest.empty() ? "block" : trimmed(rest.substr(1, rest.find_first_of(",)") - 1));
    return asLabel(fmt::format("{}, {}", name, scene.nameOf(block.allocatedAt.line())));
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

const Snapshot* MemoryView::chooseSnapshot(const ProgramScene& scene) {
    const RunDetail& detail = scene.result.detail;
    const std::uint32_t launch = scene.pick.launch.value_or(detail.snapshots[0].launch);
    std::vector<const Snapshot*> offered;
    for (const Snapshot& snapshot : detail.snapshots) {
        if (snapshot.launch == launch) offered.push_back(&snapshot);
    }
    if (offered.empty()) return nullptr;
    const auto rank = [&](const Snapshot* snapshot) {
        return std::pair(detail.blocks[snapshot->block].allocatedAt.line() == scene.pick.allocation,
                         subject_ && snapshot->block == subject_->block);
    };
    // Where nothing is picked, the last to be allocated is most often the result.
    const Snapshot* chosen = std::ranges::max(offered | std::views::reverse, {}, rank);
    ImGui::SetNextItemWidth(em(10));
    if (ImGui::BeginCombo("##block", blockTitle(scene, detail.blocks[chosen->block]).c_str())) {
        for (const Snapshot* snapshot : offered) {
            const std::string title = blockTitle(scene, detail.blocks[snapshot->block]);
            ImGui::PushID(snapshot);
            if (ImGui::Selectable(title.c_str(), snapshot == chosen)) chosen = snapshot;
            markItem("memory.block=" + title);
            ImGui::PopID();
        }
        ImGui::EndCombo();
    } else {
        markItem("memory.block.open", blockTitle(scene, detail.blocks[chosen->block]));
    }
    scene.pick.allocation = detail.blocks[chosen->block].allocatedAt.line();
    return chosen;
}

void MemoryView::chooseLayout(const Trace& trace, const InspectedBlock& block, const Snapshot& snapshot) {
    const Subject subject{snapshot.block, block.allocatedAt.line(), snapshot.bytes.size(), block.element};
    if (subject_ != subject || !shown_.run) {
        subject_ = subject;
        camera_ = {};
        format_ = block.element.value_or(guessedFormat({snapshot.bytes.data(), snapshot.bytes.size()}));
        const std::size_t elements = std::max<std::size_t>(snapshot.bytes.size() / format_.bytes(), 1);
        constexpr std::size_t longestRow = 16;
        rowBytes_ =
            format_.bytes() * (elements <= longestRow
                                   ? elements
                                   : std::bit_ceil(static_cast<std::size_t>(std::sqrt(static_cast<double>(elements)))));
        // An output most often has the shape of a texture.
        for (const TracedTexture& texture : trace.textures) {
            const Extent& size = texture.setup.size;
            if (size[1] > 1 && texelCount(size) == elements) rowBytes_ = format_.bytes() * size[0];
        }
    }
    ImGui::SameLine();
    if (segmented("memory.mode", std::to_array<std::string_view>({"values", "byte map"}), asBytes_)) camera_ = {};
    sameLineIfFits(em(6));
    ImGui::SetNextItemWidth(em(6));
    if (ImGui::BeginCombo("##type", describe(format_).c_str(), ImGuiComboFlags_HeightLarge)) {
        for (std::size_t type = 0; type < choicesOf<ScalarType>().size(); ++type) {
            for (const std::size_t channels : {1U, 2U, 4U}) {
                const TexelFormat format{static_cast<ScalarType>(type), channels};
                if (ImGui::Selectable(describe(format).c_str(), format == format_)) format_ = format;
            }
        }
        ImGui::EndCombo();
    } else {
        markItem("memory.type.open", describe(format_));
    }
    if (block.pitch != 0) {
        rowBytes_ = block.pitch;
        return;
    }
    std::size_t columns = std::max<std::size_t>(rowBytes_ / format_.bytes(), 1);
    sameLineIfFits(em(6));
    ImGui::SetNextItemWidth(em(3.4F));
    ImGui::InputScalar("wide", ImGuiDataType_U64, &columns);
    rowBytes_ = std::clamp<std::size_t>(columns, 1, snapshot.bytes.size()) * format_.bytes();
}

void MemoryView::upload(const Shown& wanted) {
    if (std::exchange(shown_, wanted) == wanted) return;
    const Snapshot& snapshot = *wanted.snapshot;
    if (wanted.asBytes) {
        std::vector<ImU32> colours(cellCount_ = std::min(snapshot.marks.size(), mostMappedBytes));
        for (std::size_t i = 0; i < colours.size(); ++i) colours[i] = kindOfByte(snapshot.marks[i]).colour;
        image_.upload({ScalarType::Uint8, 4}, std::as_bytes(std::span(colours)));
        range_ = {0, 255};
        return;
    }
    const auto [type, channels] = wanted.format;
    cellCount_ = snapshot.bytes.size() / wanted.format.bytes();
    if (cellCount_ == 0) return;
    std::vector<std::uint8_t> unused;
    unused.reserve(cellCount_);
    std::vector<float> values(cellCount_ * channels);
    Statistics statistics{cellCount_, std::vector<ComponentStatistics>(channels)};
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto marks = static_cast<std::uint8_t>(snapshot.marks[i * bytesOf(type)]);
        values[i] = static_cast<float>(loadScalar(type, snapshot.bytes.data(), i));
        if ((marks & byte_marks::filled) != 0) statistics.components[i % channels].add(values[i]);
        if (i % channels == 0)
            unused.push_back((marks & (byte_marks::filled | byte_marks::padding)) != byte_marks::filled ? 1 : 0);
    }
    image_.upload({ScalarType::Float32, channels}, std::as_bytes(std::span(values)));
    unused_.upload({ScalarType::Uint8, 1}, std::as_bytes(std::span(unused)));
    range_ = rangeOf(statistics, {});
}

void MemoryView::drawPicture(const ProgramScene& scene, const InspectedBlock& block) {
    const Snapshot& snapshot = *shown_.snapshot;
    const std::size_t cellBytes = shown_.asBytes ? 1 : format_.bytes();
    const std::size_t columns = std::max<std::size_t>(rowBytes_ / cellBytes, 1);
    const std::size_t rows = divideUp(cellCount_, columns);
    // The padding may be many times as wide as the values, so fitting shows only some of it.
    const std::size_t used = block.pitch != 0 && !shown_.asBytes ? block.rowBytes / cellBytes : columns;
    const double width = static_cast<double>(std::min(columns, used + used / 3 + 2));
    const double rowHeight =
        shown_.asBytes ? std::max(1.0, std::min(width / 16, width / 2 / static_cast<double>(rows))) : 1;
    const Tile tile{.to = {static_cast<double>(columns), static_cast<double>(rows) * rowHeight},
                    .cells = {columns, rows}};
    const Picture picture{.image = &image_,
                          .end = cellCount_,
                          .range = range_,
                          .affected = shown_.asBytes ? nullptr : &unused_,
                          .affectedByCell = true};
    std::string summary = fmt::format(
        "{} after launch {}{}.", bytesText(snapshot.bytes.size()), snapshot.launch,
        block.pitch > block.rowBytes ? fmt::format(", in rows of {} that lie {} apart", block.rowBytes, block.pitch)
                                     : "");
    if (!shown_.asBytes) summary += " Striped: padding, or never filled.";
    else if (cellCount_ < snapshot.bytes.size()) summary += " The map has the first 8 MiB.";
    caption(summary);
    markItem("memory.summary", summary);
    {
        const Canvas canvas(
            "memory", ImGui::GetContentRegionAvail() - ImVec2(0, legendHeight()), camera_,
            {.to = {width, tile.to[1]}, .strip = rows == 1 && rowHeight == 1, .rulerUnit = {1, rowHeight}});
        canvas.drawTile(scene.renderer, tile, picture,
                        shown_.asBytes ? nullptr : texelValuesIn(snapshot.bytes, format_));
        markArea("memory.tile", {canvas.toScreen(tile.from), canvas.toScreen(tile.to)});
        const auto cell = canvas.mouse() ? tile.cellAt(*canvas.mouse()) : std::nullopt;
        if (const std::size_t index = cell ? (*cell)[1] * columns + (*cell)[0] : cellCount_; index < cellCount_) {
            const std::size_t byte = index * cellBytes;
            const std::string value =
                shown_.asBytes
                    ? ""
                    : formatScalar(format_.type, loadScalar(format_.type, snapshot.bytes.data() + byte, 0)) + ", ";
            const std::string tag = fmt::format("row {}, byte {}: {}{}", (*cell)[1], (*cell)[0] * cellBytes, value,
                                                kindOfByte(snapshot.marks[byte]).name);
            drawTag(canvas.area().GetBL() + ImVec2(2, -2), {0, 1}, tag);
            markArea("memory.hovered", canvas.area(), tag);
        }
    }
    if (shown_.asBytes) drawByteLegend();
    else drawLegend(range_, {}, format_.channels);
}

void MemoryView::draw(const ProgramScene& scene) {
    const Snapshot* snapshot = scene.result.detail.snapshots.empty() ? nullptr : chooseSnapshot(scene);
    if (snapshot == nullptr) {
        shown_ = {};
        paragraph(scene.program.isRecording()
                      ? "A trace does not keep the device's memory. Open the source to see it."
                      : "No memory was kept after this launch. Pick an early launch in the list of calls.",
                  palette().dim);
        return;
    }
    const InspectedBlock& block = scene.result.detail.blocks[snapshot->block];
    chooseLayout(scene.result.trace, block, *snapshot);
    if (wantsFit()) camera_ = {};
    try {
        upload({scene.program.latest(), snapshot, format_, asBytes_ != 0});
    } catch (const UserError& error) {
        cellCount_ = 0;
        scene.workspace.dialogue.status = error.what();
    }
    if (cellCount_ != 0) drawPicture(scene, block);
}

} // namespace texelscope
