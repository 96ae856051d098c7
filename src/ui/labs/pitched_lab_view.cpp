#include "labs/pitched/pitched_lab.hpp"
#include "ui/labs/lab_widgets.hpp"

namespace texelscope {

namespace {

struct Matrix {
    std::size_t width;
    std::size_t height;
    std::size_t elementBytes;
    std::size_t pitch;
    std::size_t pickedRow;
    std::size_t pickedColumn;
};

void drawReadValues(LabPick& pick, const Evaluation& run, const Matrix& matrix) {
    const bool complex = run.scenario().pitched.element == Element::Complex;
    const FontScope mono(fonts().mono);
    const ImVec2 cell(em(complex ? 6.4F : 3.6F), em(1.35F));
    const float height =
        std::min(static_cast<float>(matrix.height), 4.5F) * (cell.y + ImGui::GetStyle().ItemSpacing.y) +
        ImGui::GetStyle().ScrollbarSize;
    ImGui::BeginChild("matrix", {0, height}, 0, ImGuiWindowFlags_HorizontalScrollbar);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(matrix.height));
    while (clipper.Step()) {
        for (auto i = static_cast<std::size_t>(clipper.DisplayStart); std::cmp_less(i, clipper.DisplayEnd); ++i) {
            for (std::size_t j = 0; j < matrix.width; ++j) {
                const std::size_t index = (i * matrix.width + j) * (complex ? 2 : 1);
                const LabResult& result = *run.lab;
                const bool right =
                    index < result.values.size() && result.isDefined(index) &&
                    result.values[index] == lab::Pitched::valueOf(static_cast<int>(i), static_cast<int>(j));
                const std::string label =
                    complex ? fmt::format("{}, {}", labValue(result, index), labValue(result, index + 1))
                            : labValue(result, index);
                if (j > 0) ImGui::SameLine();
                if (labCell(fmt::format("pitched.{}.{}", i, j), label, cell, right ? palette().good : palette().error,
                            0.22F, i == matrix.pickedRow && j == matrix.pickedColumn))
                    pick.element = i * matrix.width + j;
            }
        }
    }
    ImGui::EndChild();
}

void drawByteMap(const PitchedLab& pitched, const Matrix& matrix) {
    const std::size_t rowBytes = matrix.width * matrix.elementBytes;
    const std::size_t read = pitchedReadOffset(pitched, matrix.pitch, matrix.pickedRow, matrix.pickedColumn);
    const std::size_t home = matrix.pickedRow * matrix.pitch + matrix.pickedColumn * matrix.elementBytes;
    std::string landing = read == home ? "the element itself" : "another element";
    if (read % matrix.pitch >= rowBytes) landing = "padding";
    if (pitched.indexing == Indexing::DoubleSubscript) landing = "8 bytes taken for a row pointer";
    else if (pitched.host == HostLayout::RowPointers && landing != "padding")
        landing = "the copied pointers, or what lay behind them";
    const std::string summary = fmt::format(
        "Rows of {} bytes lie {} apart. Element ({}, {}) belongs at byte {}; the kernel reads byte {}, which is {}.",
        rowBytes, matrix.pitch, matrix.pickedRow, matrix.pickedColumn, home, read, landing);
    paragraph(summary);
    markItem("pitched.landing", summary);

    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float rowHeight = std::clamp(em(7) / static_cast<float>(matrix.height), 3.0F, em(1.3F));
    const float byteWidth = ImGui::GetContentRegionAvail().x / static_cast<float>(matrix.pitch);
    ImGui::Dummy({byteWidth * static_cast<float>(matrix.pitch), rowHeight * static_cast<float>(matrix.height)});
    const auto span = [&](std::size_t offset, std::size_t bytes) {
        const std::size_t row = offset / matrix.pitch;
        const ImVec2 at =
            corner + ImVec2(byteWidth * static_cast<float>(offset % matrix.pitch), rowHeight * static_cast<float>(row));
        return ImRect(at, at + ImVec2(std::max(byteWidth * static_cast<float>(bytes) - 1, 1.0F), rowHeight - 1));
    };
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto fill = [&](const ImRect& area, ImU32 colour) { draw.AddRectFilled(area.Min, area.Max, colour); };
    const std::size_t chunk = byteWidth * static_cast<float>(matrix.elementBytes) >= 4 ? matrix.elementBytes : rowBytes;
    for (std::size_t i = 0; i < matrix.height; ++i) {
        fill(span(i * matrix.pitch, matrix.pitch), packed(palette().control));
        for (std::size_t at = 0; at < rowBytes; at += chunk)
            fill(span(i * matrix.pitch + at, chunk),
                 packed(categoryColour(pitched.host == HostLayout::Contiguous ? 2 : 3), 0.8F));
    }
    const ImRect own = span(home, matrix.elementBytes);
    fill(span(read, pitched.indexing == Indexing::DoubleSubscript ? sizeof(void*) : matrix.elementBytes),
         packed(categoryColour(4)));
    draw.AddRect(own.Min, own.Max, packed(palette().text), 0, 0, em(0.1F));
    caption("Coloured: copied bytes. Grey: padding. Outline: where the element belongs. Amber: where the read lands.");
}

} // namespace

void drawPitchedLab(const Evaluation& run, LabPick& pick) {
    const PitchedLab& pitched = run.scenario().pitched;
    const auto width = static_cast<std::size_t>(pitched.width);
    const auto height = static_cast<std::size_t>(pitched.height);
    const std::size_t picked = std::min(pick.element.value_or(width + 1), width * height - 1);
    const Matrix matrix{width,          height,         static_cast<std::size_t>(labSettings(pitched).elementBytes),
                        run.lab->pitch, picked / width, picked % width};
    paragraph(fmt::format("What {} read, by the {}. Click an element to follow it.", cudaNameOf(pitched.indexing),
                          originOf(run)),
              palette().dim);
    drawReadValues(pick, run, matrix);
    if (matrix.pitch != 0) drawByteMap(pitched, matrix);
    if (!run.lab->roundTripMatches) return;
    ImGui::Spacing();
    paragraph(pitched.host == HostLayout::RowPointers ? "A round trip without the kernel looks right: the same host "
                                                        "pointers come back, and they still point at the host's rows."
                                                      : "A round trip without the kernel is right whatever the kernel "
                                                        "does, since cudaMemcpy2D honours the pitch both ways.");
}

} // namespace texelscope
