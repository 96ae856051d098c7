#include "formats/data/arrays/text_cells.hpp"

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "formats/data/decoding.hpp"
#include "scenario/data/host_data.hpp"

#include <ranges>

namespace texelscope {
namespace {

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
    const bool hashed = line.starts_with('#') && (line.size() == 1 || line[1] == ' ' || line[1] == '\t');
    const bool namesSeparator = line.starts_with("sep=") && line.size() <= 5;
    return hashed || namesSeparator;
}

/// As spreadsheets, R, pandas, Julia, databases and old C libraries write it.
bool standsForMissing(std::string_view cell) {
    constexpr auto spellings = std::to_array<std::string_view>(
        {"",       "na",     "n/a",    "n.a.", "<na>",   "#n/a",    "#n/a n/a", "#na",     "#nv", "#n/d",
         "#n/b",   "null",   "(null)", "\\n",  "none",   "nil",     "missing",  "nat",     "-",   "--",
         "\u2013", "\u2014", ".",      "?",    "1.#ind", "-1.#ind", "1.#qnan",  "-1.#qnan"});
    const bool spreadsheetError = (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
                                   cell.find(' ') == std::string_view::npos) ||
                                  cell.starts_with("Err:");
    return spreadsheetError || std::ranges::find(spellings, lowerCase(cell)) != spellings.end();
}

} // namespace

std::string plainText(std::string_view content) {
    std::string text = toUtf8(std::string(content));
    // Python's csv module doubles the carriage return on Windows.
    replaceAll(text, "\r\r\n", "\n");
    replaceAll(text, "\r\n", "\n");
    std::ranges::replace(text, '\r', '\n');
    replaceAll(text, "\u2212", "-");
    replaceAll(text, "\u00A0", " ");
    replaceAll(text, "\x1A", "");
    return text;
}

std::vector<TextLine> linesOf(std::string_view text, std::size_t skipped) {
    checkDataBytes(static_cast<std::size_t>(std::ranges::count(text, '\n')) * sizeof(TextLine), "its lines");
    std::vector<TextLine> lines;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = takeLine(text);
        if (number > skipped && !isComment(trimmed(line))) lines.push_back({number, line});
    }
    return lines;
}

Cells cellsOf(std::string_view line, char separator) {
    Cells cells;
    bool quoted = false;
    for (std::size_t i = 0, start = 0; i <= line.size(); ++i) {
        if (i < line.size() && line[i] == '"') quoted = !quoted;
        const bool ends =
            i == line.size() || (!quoted && (line[i] == separator || (separator == ' ' && line[i] == '\t')));
        if (!ends) continue;
        const std::string_view cell = trimmed(line.substr(start, i - start));
        if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"')
            cells.push_back(trimmed(cell.substr(1, cell.size() - 2)));
        else if (!cell.empty() || separator != ' ') cells.push_back(cell);
        start = i + 1;
    }
    return cells;
}

std::size_t filledWidth(const Cells& cells) {
    std::size_t width = cells.size();
    while (width > 0 && cells[width - 1].empty()) --width;
    return width;
}

char separatorOf(std::span<const TextLine> lines) {
    // The last line with a digit is data rather than a title.
    const auto backwards = lines | std::views::reverse;
    const auto found = std::ranges::find_if(backwards, [](const TextLine& line) {
        return line.text.find_first_of("0123456789") != std::string_view::npos;
    });
    const std::string_view line = found != backwards.end() ? found->text : lines.back().text;
    const auto splits = [&](char candidate) { return filledWidth(cellsOf(line, candidate)) > 1; };
    const auto isSpaced = [](std::string_view cell) {
        const Cells words = cellsOf(cell, ' ');
        return words.size() > 1 &&
               std::ranges::all_of(words, [](std::string_view w) { return parseNumber(w).has_value(); });
    };
    if (splits('\t')) return std::ranges::any_of(cellsOf(line, '\t'), isSpaced) ? ' ' : '\t';
    // A comma comes late, since it may be a decimal one.
    for (const char candidate : {';', '|'}) {
        if (cellsOf(line, candidate).size() > 1) return candidate;
    }
    if (splits(',')) return ',';
    if (splits(' ') && !trimmed(line).ends_with(',')) return ' ';
    return line.ends_with('\t') ? '\t' : ',';
}

std::optional<double> cellNumber(std::string_view cell) {
    if (const auto plain = parseNumber(cell)) return plain;
    if (cell.find_first_of(",dD") == std::string_view::npos) return std::nullopt;
    std::string respelt(cell);
    std::ranges::replace(respelt, ',', '.');
    std::ranges::replace_if(respelt, [](char c) { return c == 'd' || c == 'D'; }, 'e');
    return parseNumber(respelt);
}

CellKind kindOfCell(std::string_view cell) {
    if (cellNumber(cell)) return CellKind::Number;
    return standsForMissing(cell) ? CellKind::Missing : CellKind::Word;
}

bool looksLikeNumbersInText(std::string_view content) {
    const bool wide = content.starts_with("\xFF\xFE") || content.starts_with("\xFE\xFF");
    const auto isBinary = [&](unsigned char c) {
        return c < ' ' && (c < '\t' || c > '\r') && c != '\x1A' && (c != 0 || !wide);
    };
    if (std::ranges::any_of(content, isBinary)) return false;
    // The end of a table is its values, which are ASCII; a bright image has no control characters either.
    constexpr std::size_t sampleBytes = 4096;
    std::string sample(content.substr(content.size() - std::min(content.size(), sampleBytes)));
    std::erase(sample, '\0');
    if (4 * std::ranges::count_if(sample, [](unsigned char c) { return c >= 0x80; }) > std::ssize(sample)) return false;
    std::ranges::replace_if(
        sample, [](char c) { return std::string_view("\t\r\n,;|\"").find(c) != std::string_view::npos; }, ' ');
    const std::vector<std::string_view> words = split(sample, ' ');
    return words.size() > 1 && std::ranges::any_of(words, [](std::string_view w) { return cellNumber(w).has_value(); });
}

} // namespace texelscope
