#include "base/text.hpp"
#include "formats/data/arrays/text_table.hpp"
#include "scenario/data/host_data.hpp"

#include <cmath>

namespace texelscope {
namespace {

/// "1,234" is a little over one in some countries and over a thousand in others.
bool mayBeThousands(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0';
}

class DecimalMarks {
public:
    void see(const TextLine& line, std::string_view cell) {
        const bool comma = cell.find(',') != std::string_view::npos;
        if (comma && !firstComma_) firstComma_ = TextLine{line.number, cell};
        commaIsCertain_ = commaIsCertain_ || (comma && !mayBeThousands(cell));
        pointSeen_ = pointSeen_ || cell.find('.') != std::string_view::npos;
    }

    void check(char separator) const {
        if (firstComma_ && (pointSeen_ || (!commaIsCertain_ && separator != ';'))) {
            refuse(
                "line {}: the comma in \"{}\" could be a decimal mark or a thousands separator; save the file without "
                "thousands separators and with one decimal mark",
                firstComma_->number, firstComma_->text);
        }
    }

private:
    std::optional<TextLine> firstComma_;
    bool commaIsCertain_ = false;
    bool pointSeen_ = false;
};

class MissingValues {
public:
    void see(const TextLine& line, const Cells& cells) {
        if (count_++ == 0) firstLine_ = line.number;
        if (!firstEmptyLine_ && line.number != lastLine_ && filledWidth(cells) == 0) firstEmptyLine_ = line.number;
        lastLine_ = line.number;
    }

    void addNotes(DecodedFile& file) const {
        if (count_ == 0) return;
        const std::string kept =
            count_ == 1
                ? fmt::format("the missing value on line {} keeps its place as NaN", firstLine_)
                : fmt::format("{} missing values, from line {} on, keep their places as NaN", count_, firstLine_);
        if (firstEmptyLine_)
            file.note(FieldId::DataSkipEmptyRows, "{}; data.skipEmptyRows = true leaves out empty rows such as line {}",
                      kept, *firstEmptyLine_);
        else file.note(FieldId::DataFiles, "{}", kept);
    }

private:
    std::size_t count_ = 0;
    std::size_t firstLine_ = 0;
    std::size_t lastLine_ = 0;
    std::optional<std::size_t> firstEmptyLine_;
};

std::string headerAdvice(const TextTable& table) {
    return fmt::format("; if line {0} is a header, say data.headerLines = {0}", table.rows[0].number);
}

Cells cellsOfRow(const TextTable& table, const TextLine& line) {
    Cells cells = cellsOf(line.text, table.separator);
    const std::size_t filled = filledWidth(cells);
    if (filled > table.endColumn || (filled != 0 && cells.size() < table.endColumn)) {
        const bool mayFollowHeader = table.rows.size() > 1 && line.number == table.rows[1].number;
        refuse("line {} has {}, but line {} has {}{}", line.number,
               counted(filled > table.endColumn ? filled : cells.size(), "value"), table.rows[0].number,
               table.endColumn, mayFollowHeader ? headerAdvice(table) : "");
    }
    cells.resize(table.endColumn);
    return cells;
}

[[noreturn]] void refuseCell(const TextLine& line, std::size_t column, std::string_view cell,
                             std::optional<double> value, ScalarType type, std::string_view advice) {
    std::string problem = value ? fmt::format("does not fit {}", keyOf(type)) : "is not a number";
    if (value && std::isnan(*value))
        problem = fmt::format("is a missing value, which {} cannot hold; a float type keeps it as NaN", keyOf(type));
    refuse("line {}, column {}: \"{}\" {}{}", line.number, column + 1, printable(cell.substr(0, 40)), problem, advice);
}

} // namespace

DecodedFile decodeCsv(const EncodedFile& input) {
    const std::string text = plainText(input.content);
    TextTable table = findTable(text, input);
    const ScalarType type = input.stated.type.value_or(ScalarType::Float32);
    const std::size_t rows = table.rows.size();
    const std::size_t columns = table.columns();
    checkDataBytes(saturatingProduct({rows, columns, bytesOf(type)}), "the table");

    DecodedFile file{.format = {type, 1}, .notes = std::move(table.notes)};
    file.size = rows == 1 || columns == 1 ? Extent{rows * columns, 0, 0} : Extent{columns, rows, 0};
    DecimalMarks marks;
    MissingValues missing;
    for (std::size_t y = 0; y < rows; ++y) {
        report(input.progress, y, rows);
        const TextLine& line = table.rows[y];
        const Cells cells = cellsOfRow(table, line);
        file.bytes.resize((y + 1) * columns * bytesOf(type));
        for (std::size_t x = 0; x < columns; ++x) {
            const std::size_t column = table.firstColumn + x;
            std::optional<double> value = cellNumber(cells[column]);
            if (value) {
                marks.see(line, cells[column]);
            } else if (kindOfCell(cells[column]) == CellKind::Missing) {
                missing.see(line, cells);
                value = std::numeric_limits<double>::quiet_NaN();
            }
            if (!value || !holds(type, *value))
                refuseCell(line, column, cells[column], value, type, y == 0 && !value ? headerAdvice(table) : "");
            storeScalar(type, file.bytes.data(), y * columns + x, *value);
        }
    }
    marks.check(table.separator);
    missing.addNotes(file);
    return file;
}

} // namespace texelscope
