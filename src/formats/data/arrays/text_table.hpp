#pragma once

#include "formats/data/arrays/text_cells.hpp"
#include "formats/data/decoders.hpp"

namespace texelscope {

/// Where the values are among a text file's titles, headers and row labels.
struct TextTable {
    char separator = ',';
    std::vector<TextLine> rows;
    std::size_t firstColumn = 0;
    std::size_t endColumn = 0;
    std::vector<ReadNote> notes; ///< one for each guess

    [[nodiscard]] std::size_t columns() const { return endColumn - firstColumn; }
};

/// `text` is the input's plain text, and must outlive the result. There is at least one row and one column.
TextTable findTable(std::string_view text, const EncodedFile& input);

} // namespace texelscope
