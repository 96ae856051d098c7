#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

// A text file's lines and cells, and what one cell holds.

struct TextLine {
    std::size_t number; ///< from 1, as an editor counts
    std::string_view text;
};

using Cells = std::vector<std::string_view>;

enum class CellKind : std::uint8_t { Number, Missing, Word };

/// UTF-8, with one kind of line end, minus sign and space.
std::string plainText(std::string_view content);

/// The lines after the first `skipped`, without comments.
std::vector<TextLine> linesOf(std::string_view text, std::size_t skipped);

/// Without their quotes and padding. Empty cells are kept, but a run of spaces is one separator.
Cells cellsOf(std::string_view line, char separator);
/// How many cells there are up to the last that is not empty.
std::size_t filledWidth(const Cells& cells);

char separatorOf(std::span<const TextLine> lines);

/// Takes a decimal comma, and Fortran's exponent.
std::optional<double> cellNumber(std::string_view cell);
CellKind kindOfCell(std::string_view cell);

/// For a file whose name does not say that it is text.
bool looksLikeNumbersInText(std::string_view content);

} // namespace texelscope
