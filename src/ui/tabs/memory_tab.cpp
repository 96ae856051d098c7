#include "ui/tabs/memory_tab.hpp"

#include "scenario/plan/plan.hpp"
#include "ui/widgets/widgets.hpp"

namespace texelscope {

namespace {

/// Where each byte of the allocation comes from.
struct ByteLayout {
    const SourceTexels& source;
    std::size_t rowBytes;
    std::size_t pitch;
    std::size_t total;

    /// The byte's place in the packed texels, or nothing for padding.
    [[nodiscard]] std::optional<std::size_t> packedOffset(std::size_t address) const {
        return address % pitch < rowBytes ? std::optional(address / pitch * rowBytes + address % pitch) : std::nullopt;
    }
};

void describeByte(const ByteLayout& layout, std::size_t address) {
    const SourceTexels& source = layout.source;
    const auto offset = layout.packedOffset(address);
    if (!ImGui::BeginTooltip()) return;
    if (offset) {
        const std::size_t texel = *offset / source.format.bytes();
        const std::size_t scalar = *offset / bytesOf(source.format.type);
        const auto level = std::ranges::find_if(source.levels, [&](const Level& l) { return texel < l.endTexel(); });
        const std::size_t own = texel - level->firstTexel;
        text(fmt::format(
            "Byte {}: texel ({}, {}, {}) of level {}, channel {} = {}", address, own % level->size[0],
            own / level->size[0] % level->size[1], own / level->size[0] / level->size[1], level - source.levels.begin(),
            "xyzw"[scalar % source.format.channels],
            formatScalar(source.format.type, loadScalar(source.format.type, source.memory.data(), scalar))));
    } else {
        text(fmt::format("Byte {}: padding after row {}", address, address / layout.pitch));
    }
    ImGui::EndTooltip();
}

void drawByteLine(const ByteLayout& layout, std::size_t start, std::size_t count, float byteWidth) {
    const TexelFormat format = layout.source.format;
    text(fmt::format("{:8}", start), palette().dim);
    const ImVec2 corner(ImGui::GetItemRectMax().x + em(0.6F), ImGui::GetItemRectMin().y);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    std::string line;
    for (std::size_t i = 0; i < count; ++i) {
        const auto offset = layout.packedOffset(start + i);
        const ImRect cell(corner + ImVec2(byteWidth * static_cast<float>(i), 0),
                          corner + ImVec2(byteWidth * static_cast<float>(i + 1), ImGui::GetTextLineHeight()));
        const std::string digits =
            offset ? fmt::format("{:02x}", static_cast<unsigned>(layout.source.memory[*offset])) : "\u00B7\u00B7";
        if (offset) {
            const std::size_t channel = *offset / bytesOf(format.type) % format.channels;
            const float gap = (*offset + 1) % format.bytes() == 0 ? em(0.18F) : 0;
            draw.AddRectFilled(cell.Min, cell.Max - ImVec2(gap, 0),
                               packed(categoryColour(format.channels == 1 ? 2 : channel),
                                      *offset / format.bytes() % 2 == 0 ? 0.38F : 0.2F));
        }
        draw.AddText(cell.Min + ImVec2(em(0.1F), 0), packed(offset ? palette().text : palette().dim), digits.c_str());
        if (ImGui::IsWindowHovered() && cell.Contains(ImGui::GetMousePos())) describeByte(layout, start + i);
        line += digits;
    }
    markItem(fmt::format("memory.{}", start), line);
}

} // namespace

void MemoryTab::draw(const Scene& scene) {
    if (scene.samples().empty()) return;
    const Evaluation& run = scene.samples().evaluation();
    if (!run.source) return;
    const SourceTexels& source = *run.source;
    const Plan plan = planFor(run.scenario(), run.device);
    const bool pitched = plan.type == ResourceType::Pitch2D && plan.pitch >= plan.rowBytes && plan.storage.isPlain();
    const std::size_t packedBytes = source.statistics.samples * source.format.bytes();
    const ByteLayout layout{source, pitched ? plan.rowBytes : packedBytes, pitched ? plan.pitch : packedBytes,
                            pitched ? plan.pitch * plan.levels[0].size[1] : packedBytes};

    std::string summary = fmt::format("{} cuts the bytes into texels of {}.",
                                      storageFormat(plan.channel) ? "The channel descriptor"
                                                                  : "With no valid descriptor, the data's own type",
                                      describe(source.format));
    if (!plan.storage.isPlain())
        summary =
            fmt::format("These are texels of {}, decoded from {}.", describe(source.format), describe(plan.storage));
    if (pitched)
        summary += fmt::format(" Each row has {} bytes of texels and {} of padding.", plan.rowBytes,
                               plan.pitch - plan.rowBytes);
    if (isArray(run.scenario().resource))
        summary += " An array's own layout is opaque; this is the order of the upload.";
    paragraph(summary, palette().dim);

    const FontScope mono(fonts().mono);
    const float byteWidth = std::ceil(ImGui::CalcTextSize("00").x + em(0.35F));
    const std::size_t perLine =
        std::max<std::size_t>(std::bit_floor(static_cast<std::size_t>(
                                  std::max((ImGui::GetContentRegionAvail().x - em(5.5F)) / byteWidth, 1.0F))),
                              8);
    const std::size_t linesPerRow = divideUp(layout.pitch, perLine);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2);
    const std::size_t shown =
        scrollRows(layout.total / layout.pitch * linesPerRow, ImGui::GetTextLineHeightWithSpacing(), firstRow_);
    for (std::size_t line = firstRow_; line < firstRow_ + shown; ++line) {
        const std::size_t within = line % linesPerRow * perLine;
        drawByteLine(layout, line / linesPerRow * layout.pitch + within, std::min(perLine, layout.pitch - within),
                     byteWidth);
    }
    ImGui::PopStyleVar();
}

} // namespace texelscope
