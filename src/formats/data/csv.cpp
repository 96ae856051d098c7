#include "base/text.hpp"
#include "formats/data/decoders.hpp"
#include "scenario/host_data.hpp"

#include <algorithm>

namespace texelscope {

namespace {

struct CsvLine {
    std::size_t number;
    std::string_view text;
};

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t done = 0;
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
        result.append(text, done, at - done).append(to);
        done = at + from.size();
    }
    if (done != 0) text = result.append(text, done);
}

/// A spreadsheet's error, such as #N/A, stands for a value, so its row must not vanish as a comment.
bool isComment(std::string_view line) {
    return line.starts_with('#') && (line.size() == 1 || line[1] == ' ' || line[1] == '\t');
}

std::vector<CsvLine> meaningfulLines(std::string& content) {
    replaceAll(content, "\r\n", "\n");
    std::ranges::replace(content, '\r', '\n');
    replaceAll(content, "\u2212", "-");
    replaceAll(content, "\u00A0", " ");
    std::vector<CsvLine> lines;
    std::size_t number = 0;
    for (const std::string_view line : split(content, '\n')) {
        ++number;
        if (line.find_first_not_of(" \t,;|\"\x1A") != std::string_view::npos && !isComment(trimmed(line)))
            lines.push_back({number, line});
    }
    return lines;
}

std::vector<std::string_view> cellsOf(std::string_view line, char separator) {
    std::vector<std::string_view> cells;
    bool quoted = false;
    for (std::size_t i = 0, start = 0; i <= line.size(); ++i) {
        if (i < line.size() && line[i] == '"') quoted = !quoted;
        if (i < line.size() && (quoted || line[i] != separator)) continue;
        std::string_view cell = trimmed(line.substr(start, i - start));
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
            cell = trimmed(cell.substr(1, cell.size() - 2));
        if (!cell.empty() || separator != ' ') cells.push_back(cell);
        start = i + 1;
    }
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

std::optional<double> cellNumber(std::string_view cell) {
    if (cell.find(',') == std::string_view::npos) return parseNumber(cell);
    std::string pointed(cell);
    std::ranges::replace(pointed, ',', '.');
    return parseNumber(pointed);
}

/// Judged by the last line, which is data rather than a title. A comma comes late, since it may be a decimal one.
char separatorOf(const std::vector<CsvLine>& lines) {
    for (const char candidate : {'\t', ';', '|', ',', ' '}) {
        const auto cells = cellsOf(lines.back().text, candidate);
        if (cells.size() > 1 || (candidate == ';' && trimmed(lines.back().text).ends_with(';'))) return candidate;
    }
    return ',';
}

/// "1,234" is a little over one in some countries and over a thousand in others.
bool mayBeThousands(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0';
}

class DecimalMarks {
public:
    void see(const CsvLine& line, std::string_view cell) {
        const bool comma = cell.find(',') != std::string_view::npos;
        if (comma && !firstComma_) firstComma_ = CsvLine{line.number, cell};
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
    std::optional<CsvLine> firstComma_;
    bool commaIsCertain_ = false;
    bool pointSeen_ = false;
};

} // namespace

DecodedFile decodeCsv(std::string content, const DataLayout& request, Progress* progress) {
    content = toUtf8(std::move(content));
    const std::vector<CsvLine> lines = meaningfulLines(content);
    if (lines.empty()) refuse("there are no numbers in it");
    const char separator = separatorOf(lines);

    DecodedFile file{.format = {request.type.value_or(ScalarType::Float32), 1}};
    DecimalMarks marks;
    std::size_t columns = 0;
    std::size_t rows = 0;
    for (const CsvLine& line : lines) {
        report(progress, line.number, lines.back().number);
        const std::vector<std::string_view> cells = cellsOf(line.text, separator);
        // Titles and headers are the lines before the data that are mostly words.
        const auto numeric =
            std::ranges::count_if(cells, [&](std::string_view cell) { return rows == 0 && cellNumber(cell); });
        const bool startsWithWord =
            !cells.empty() && cells[0].find_first_of("0123456789") != 0 && !cellNumber(cells[0]);
        if (rows == 0 && (numeric == 0 || (startsWithWord && 2 * numeric < std::ssize(cells)))) continue;
        if (rows++ == 0) columns = cells.size();
        if (cells.size() != columns)
            refuse("line {} has {}, but the lines before it have {}", line.number, counted(cells.size(), "value"),
                   columns);
        checkDataBytes(rows * columns * file.format.bytes(), "the table");
        file.bytes.resize(rows * columns * file.format.bytes());
        for (std::size_t column = 0; column < columns; ++column) {
            const auto value = cellNumber(cells[column]);
            if (!value || !holds(file.format.type, *value)) {
                refuse("line {}, column {}: \"{}\" {}", line.number, column + 1, printable(cells[column].substr(0, 40)),
                       value ? fmt::format("does not fit {}", keyOf(file.format.type)) : "is not a number");
            }
            marks.see(line, cells[column]);
            storeScalar(file.format.type, file.bytes.data(), (rows - 1) * columns + column, *value);
        }
    }
    if (rows == 0)
        refuse("no line is a row of numbers; line {} reads \"{}\"", lines.back().number,
               printable(lines.back().text.substr(0, 40)));
    marks.check(separator);
    file.size = rows == 1 || columns == 1 ? Extent{rows * columns, 0, 0} : Extent{columns, rows, 0};
    return file;
}

} // namespace texelscope
