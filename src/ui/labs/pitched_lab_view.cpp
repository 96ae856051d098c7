#include "labs/pitched/pitched_lab.hpp"
#include "ui/labs/lab_widgets.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace texelscope {

namespace {

struct Matrix {
    lab::Pitched settings;
    std::size_t width;
    std::size_t pitch;
    std::size_t pickedRow;
    std::size_t pickedColumn;

    /// Where an element belongs, and where the kernel looks for it.
    [[nodiscard]] std::size_t home(std::size_t i, std::size_t j) const {
        return i * pitch + j * settings.elementBytes();
    }
    [[nodiscard]] std::size_t read(std::size_t i, std::size_t j) const {
        return pitchedReadOffset(settings, pitch, i, j);
    }
};

/// A cell has room for this many of an element's parts.
constexpr std::size_t mostPartsShown = 4;

/// With every digit, since the last ones tell an element from its neighbour.
std::string partLabel(const LabResult& result, std::size_t index) {
    return index < result.values.size() && result.isDefined(index) ? fmt::format("{:.9g}", result.values[index]) : "?";
}

std::string elementLabel(const LabResult& result, std::size_t first, std::size_t parts) {
    std::string label = partLabel(result, first);
    for (std::size_t p = 1; p < std::min(parts, mostPartsShown); ++p) label += ", " + partLabel(result, first + p);
    return parts > mostPartsShown ? label + ", ..." : label;
}

void drawElement(LabPick& pick, const LabResult& result, const Matrix& matrix, std::size_t element, ImVec2 cell) {
    const std::size_t i = element / matrix.width;
    const std::size_t j = element % matrix.width;
    const auto parts = static_cast<std::size_t>(matrix.settings.parts);
    const std::size_t first = element * parts;
    // Values repeat in a large matrix, so the right value from the wrong place does not count.
    const bool right = first < result.values.size() && result.isDefined(first) &&
                       matrix.read(i, j) == matrix.home(i, j) &&
                       result.values[first] == matrix.settings.valueOf(static_cast<int>(i), static_cast<int>(j), 0);
    if (labCell(fmt::format("pitched.{}.{}", i, j), elementLabel(result, first, parts), cell,
                right ? palette().good : palette().error, 0.22F, i == matrix.pickedRow && j == matrix.pickedColumn))
        pick.element = element;
}

/// Wide enough for the largest value that is listed.
float elementCellWidth(const lab::Pitched& settings) {
    const bool bytes = settings.part == lab::Pitched::Part::Byte;
    const std::size_t largest = bytes ? 255 : 10 * settings.listedRows() + static_cast<std::size_t>(settings.width);
    const bool fractions = settings.part == lab::Pitched::Part::Float && settings.parts > 1;
    const float part = ImGui::CalcTextSize(fmt::format("{}{}, ", largest, fractions ? ".25" : "").c_str()).x;
    const std::size_t shown = std::min(static_cast<std::size_t>(settings.parts), mostPartsShown + 1);
    return std::max(part * static_cast<float>(shown), em(settings.parts == 1 ? 3.6F : 6.4F));
}

/// Only the cells in sight are drawn, since a row can have thousands.
void drawReadValues(LabPick& pick, const LabResult& result, const Matrix& matrix) {
    const FontScope mono(fonts().mono);
    const ImVec2 cell(std::floor(elementCellWidth(matrix.settings)), std::floor(em(1.35F)));
    const ImVec2 step = cell + ImGui::GetStyle().ItemSpacing;
    const std::size_t rows = matrix.settings.listedRows();
    const ImVec2 whole = step * ImVec2(static_cast<float>(matrix.width), static_cast<float>(rows));
    ImGui::SetNextWindowContentSize(whole);
    ImGui::BeginChild("matrix", {0, std::min(whole.y, 4.5F * step.y) + ImGui::GetStyle().ScrollbarSize}, 0,
                      ImGuiWindowFlags_HorizontalScrollbar);
    const ImVec2 from = ImVec2(ImGui::GetScrollX(), ImGui::GetScrollY()) / step;
    const ImVec2 to = from + ImGui::GetWindowSize() / step + ImVec2(1, 1);
    for (auto i = static_cast<std::size_t>(from.y); i < std::min(static_cast<std::size_t>(to.y), rows); ++i) {
        for (auto j = static_cast<std::size_t>(from.x); j < std::min(static_cast<std::size_t>(to.x), matrix.width);
             ++j) {
            ImGui::SetCursorPos(step * ImVec2(static_cast<float>(j), static_cast<float>(i)));
            drawElement(pick, result, matrix, i * matrix.width + j, cell);
        }
    }
    ImGui::EndChild();
}

std::string_view landingOfRead(const Matrix& matrix) {
    const lab::Pitched& settings = matrix.settings;
    if (settings.indexing == lab::Pitched::Indexing::DoubleSubscript) return "8 bytes taken for a row pointer";
    const std::size_t read = matrix.read(matrix.pickedRow, matrix.pickedColumn);
    if (read % matrix.pitch >= settings.rowBytes()) return "padding";
    if (settings.rowPointers) return "the copied pointers, or what lay behind them";
    if (read == matrix.home(matrix.pickedRow, matrix.pickedColumn)) return "the element itself";
    return read % matrix.pitch % settings.elementBytes() == 0 ? "another element" : "in the middle of an element";
}

/// The rows of the byte map: all of a small matrix, and of a tall one those around the read and around its element.
std::vector<std::size_t> mappedRows(std::size_t height, std::size_t readRow, std::size_t homeRow) {
    constexpr std::size_t mostInFull = 64;
    constexpr std::size_t around = 6;
    std::set<std::size_t> rows;
    for (const std::size_t middle : {readRow, homeRow}) {
        const std::size_t reach = height <= mostInFull ? height : around;
        for (std::size_t row = middle - std::min(middle, reach); row < std::min(middle + reach + 1, height); ++row)
            rows.insert(row);
    }
    return {rows.begin(), rows.end()};
}

void drawByteMap(const Matrix& matrix) {
    const lab::Pitched& settings = matrix.settings;
    const std::size_t rowBytes = settings.rowBytes();
    const std::size_t elementBytes = settings.elementBytes();
    const std::size_t read = matrix.read(matrix.pickedRow, matrix.pickedColumn);
    const std::size_t home = matrix.home(matrix.pickedRow, matrix.pickedColumn);
    const std::string summary = fmt::format(
        "Rows of {} bytes lie {} apart. Element ({}, {}) belongs at byte {}; the kernel reads byte {}, which is {}.",
        rowBytes, matrix.pitch, matrix.pickedRow, matrix.pickedColumn, home, read, landingOfRead(matrix));
    paragraph(summary);
    markItem("pitched.landing", summary);

    const auto rows = mappedRows(static_cast<std::size_t>(settings.height), read / matrix.pitch, matrix.pickedRow);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float rowHeight = std::clamp(em(7) / static_cast<float>(rows.size()), 3.0F, em(1.7F));
    const float byteWidth = ImGui::GetContentRegionAvail().x / static_cast<float>(matrix.pitch);
    ImGui::Dummy({byteWidth * static_cast<float>(matrix.pitch), rowHeight * static_cast<float>(rows.size())});
    const auto span = [&](std::size_t offset, std::size_t bytes) {
        constexpr float narrowestSeen = 3;
        const auto line = std::ranges::lower_bound(rows, offset / matrix.pitch) - rows.begin();
        const ImVec2 at = corner + ImVec2(byteWidth * static_cast<float>(offset % matrix.pitch),
                                          rowHeight * static_cast<float>(line));
        return ImRect(at,
                      at + ImVec2(std::max(byteWidth * static_cast<float>(bytes) - 1, narrowestSeen), rowHeight - 1));
    };
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto fill = [&](const ImRect& area, ImU32 colour) { draw.AddRectFilled(area.Min, area.Max, colour); };
    const std::size_t chunk = byteWidth * static_cast<float>(elementBytes) >= 4 ? elementBytes : rowBytes;
    for (const std::size_t i : rows) {
        fill(span(i * matrix.pitch, matrix.pitch), packed(palette().control));
        for (std::size_t at = 0; at < rowBytes; at += chunk)
            fill(span(i * matrix.pitch + at, chunk), packed(categoryColour(settings.rowPointers ? 3 : 2), 0.8F));
    }
    const ImRect own = span(home, elementBytes);
    fill(span(read, settings.indexing == lab::Pitched::Indexing::DoubleSubscript ? sizeof(void*) : elementBytes),
         packed(categoryColour(4)));
    draw.AddRect(own.Min, own.Max, packed(palette().text), 0, 0, em(0.1F));
    caption("The byte map. Coloured: copied bytes. Grey: padding. Outline: where the element belongs. Amber: where the "
            "read lands.");
    if (std::cmp_less(rows.size(), settings.height))
        caption(fmt::format("Of the {} rows, only those near these two places are drawn.", settings.height));
}

} // namespace

void drawPitchedLab(const Evaluation& run, LabPick& pick) {
    const PitchedLab& pitched = run.scenario().pitched;
    const lab::Pitched settings = labSettings(pitched);
    const auto width = static_cast<std::size_t>(pitched.width);
    const std::size_t rows = settings.listedRows();
    const std::size_t picked = std::min(pick.element.value_or(width + 1), width * rows - 1);
    const Matrix matrix{settings, width, run.lab->pitch, picked / width, picked % width};
    const std::string part =
        std::cmp_less(rows, pitched.height) ? fmt::format(" in the first {} of {} rows", rows, pitched.height) : "";
    paragraph(fmt::format("What {} read{}, by the {}. Click an element to follow it.", cudaNameOf(pitched.indexing),
                          part, originOf(run)),
              palette().dim);
    drawReadValues(pick, *run.lab, matrix);
    if (matrix.pitch != 0) drawByteMap(matrix);
    if (!run.lab->roundTripMatches) return;
    ImGui::Spacing();
    paragraph(pitched.host == HostLayout::RowPointers
                  ? "Copying the matrix to the GPU and back hides this: the same host pointers return."
                  : "Copying the matrix to the GPU and back always works, so it is no test of a kernel's indexing.");
}

} // namespace texelscope
