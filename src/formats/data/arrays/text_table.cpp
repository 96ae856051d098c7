#include "formats/data/arrays/text_table.hpp"

#include "base/text.hpp"

#include <ranges>

namespace texelscope {
namespace {

bool isBlank(const TextLine& line) { return line.text.empty(); }
bool isWord(std::string_view cell) { return kindOfCell(cell) == CellKind::Word; }
bool isNumber(std::string_view cell) { return kindOfCell(cell) == CellKind::Number; }
bool isFraction(std::string_view cell) { return isNumber(cell) && cell.find_first_of(".,") != std::string_view::npos; }

/// With a digit or a sign, or with a full-width digit, as an East Asian keyboard types it.
bool startsLikeNumber(std::string_view text) {
    const std::string_view first = text.substr(0, std::string_view("０").size());
    return text.find_first_of("0123456789+-") == 0 || (first >= "０" && first <= "９");
}

/// Whether the cells are `first`, `first` + 1 and so on, spelt as labels are.
bool countsFrom(std::span<const std::string_view> cells, std::size_t first) {
    return !cells.empty() &&
           std::ranges::all_of(cells, [&](std::string_view cell) { return cell == std::to_string(first++); });
}

char statedSeparator(const std::string& separator) {
    if (separator.size() != 1) refuse("data.separator must be one character, such as \";\" or \"\\t\"");
    return separator[0];
}

class TableFinder {
public:
    TableFinder(std::string_view text, const EncodedFile& input) : input_(input), options_(input.options) {
        table_.rows = linesOf(text, options_.headerLines.value_or(0));
    }

    TextTable find() && {
        if (rows().empty()) refuse("there are no numbers in it");
        table_.separator = options_.separator.empty() ? separatorOf(rows()) : statedSeparator(options_.separator);
        clearBlankLines();
        labelColumns_ = options_.indexColumns ? *options_.indexColumns : columnsOfWords();
        if (!options_.headerLines) dropHeaderOfWords();
        const std::vector<TextLine> spaced = rows();
        std::erase_if(rows(), isBlank);
        if (!options_.headerLines && header_.empty()) dropHeaderOfNumbers();
        if (rows().empty()) refuse("there are no numbers in it");
        table_.endColumn = width();
        table_.firstColumn = options_.indexColumns ? *options_.indexColumns : indexColumns();
        if (table_.firstColumn >= table_.endColumn) {
            refuse("no values are left: line {} has {}, and {} of them are labels", rows()[0].number,
                   counted(table_.endColumn, "cell"), table_.firstColumn);
        }
        if (table_.endColumn == 1) keepBlankLines(spaced);
        dropEmptyRows();
        if (!options_.headerLines) doubtFirstRow();
        if (!options_.headerLines) doubtDashes();
        if (!options_.indexColumns && table_.firstColumn == 0) doubtFirstColumn();
        if (options_.separator.empty()) doubtCommas();
        return std::move(table_);
    }

private:
    std::vector<TextLine>& rows() { return table_.rows; }
    [[nodiscard]] Cells cells(const TextLine& line) const { return cellsOf(line.text, table_.separator); }

    template <class... Args> void note(FieldId field, fmt::format_string<Args...> message, Args&&... args) {
        table_.notes.push_back({field, fmt::format(message, std::forward<Args>(args)...)});
    }

    /// White space alone is a blank line, unless it is a row of separators. Those at the end are no rows.
    void clearBlankLines() {
        const std::string_view padding = table_.separator == '\t' ? " " : " \t";
        for (TextLine& line : rows()) {
            if (line.text.find_first_not_of(padding) == std::string_view::npos) line.text = {};
        }
        while (!rows().empty() && isBlank(rows().back())) rows().pop_back();
        if (rows().empty()) refuse("there are no numbers in it");
    }

    /// How many columns at the left hold names or dates in most of the last rows, and in the very last.
    std::size_t columnsOfWords() {
        constexpr std::size_t rowsToJudgeBy = 16;
        std::vector<std::size_t> counts;
        for (const TextLine& line : rows() | std::views::reverse) {
            const Cells row = cells(line);
            const auto number = std::ranges::find_if(row, isNumber);
            if (number == row.end()) continue;
            counts.push_back(static_cast<std::size_t>(std::ranges::find_if_not(row, isWord) - row.begin()));
            if (counts.size() == rowsToJudgeBy) break;
        }
        return !counts.empty() && 2 * std::ranges::count(counts, counts[0]) > std::ssize(counts) ? counts[0] : 0;
    }

    /// Titles and headers are the lines before the data that are mostly words. A row of missing values is neither.
    void dropHeaderOfWords() {
        const std::size_t lastWidth = cells(rows().back()).size();
        std::size_t headerEnd = 0;
        bool numbersSeen = false;
        for (std::size_t i = 0; i < rows().size() && !numbersSeen; ++i) {
            const Cells row = cells(rows()[i]);
            const auto values = std::span(row).subspan(std::min(labelColumns_, row.size()));
            const auto numbers = std::ranges::count_if(values, isNumber);
            const bool startsWithWord = !row.empty() && isWord(row[0]) && row[0].find_first_of("0123456789") != 0;
            const bool wordy = numbers == 0 ? std::ranges::any_of(values, isWord)
                                            : isWord(values[0]) && 2 * numbers < std::ssize(values);
            const bool isTitle = startsWithWord && row.size() != lastWidth;
            // Numbers under another separator are a ragged table, unless they are its first line and give its size.
            const Cells words = cellsOf(rows()[i].text, ' ');
            const bool isRagged = i > 0 && words.size() > 1 && std::ranges::all_of(words, isNumber);
            if (!isRagged && (isTitle || (wordy && (numbers == 0 || startsWithWord)))) headerEnd = i + 1;
            else numbersSeen = isRagged || (numbers > 0 && (labelColumns_ > 0 || !startsWithWord));
        }
        if (headerEnd == rows().size()) {
            refuse("no line is a row of numbers; line {} reads \"{}\"", rows().back().number,
                   printable(rows().back().text.substr(0, 40)));
        }
        if (headerEnd == 0) return;
        const TextLine last = rows()[headerEnd - 1];
        // In a single column, only its place tells a header from a mistyped first value.
        const bool followsHeader = headerEnd > 1 && !isBlank(rows()[headerEnd - 2]);
        const bool mayBeValue =
            lastWidth == 1 && (followsHeader || std::ranges::any_of(cellsOf(last.text, ' '), isNumber));
        if (mayBeValue || startsLikeNumber(trimmed(last.text))) {
            note(FieldId::DataHeaderLines, "line {}, \"{}\", was read as a header; data.headerLines = {} makes it data",
                 last.number, printable(last.text.substr(0, 40)), last.number - 1);
        }
        takeHeader(headerEnd - 1);
    }

    /// A data frame numbers its columns by default, and leaves the corner above its index empty or gives it a name.
    void dropHeaderOfNumbers() {
        if (rows().size() < 2) return;
        const Cells first = cells(rows()[0]);
        const Cells second = cells(rows()[1]);
        if (first.size() < 2 || (!first[0].empty() && !isWord(first[0]))) return;
        const auto labels = std::span(first).subspan(1);
        if (!std::ranges::all_of(labels, isNumber) || second.empty() || second[0].empty()) return;
        const bool indexed = firstColumnCounts(1, 0) && rows().size() > 2;
        const bool numbered =
            (countsFrom(labels, 0) && (first[0].empty() || labelColumns_ == 0 || labels.size() > 1)) ||
            (countsFrom(labels, 1) && firstColumnCounts(1, 1));
        const std::size_t line = rows()[0].number;
        if (indexed || numbered || (first[0].empty() && labelColumns_ > 0)) {
            note(FieldId::DataHeaderLines,
                 "line {} was read as the labels of the columns; data.headerLines = {} makes it data", line, line - 1);
            takeHeader(0);
            header_[0] = {};
        } else if (first[0].empty()) {
            note(FieldId::DataHeaderLines,
                 "line {} was read as data whose first value is missing; if it and the first column are labels, "
                 "data.headerLines = {} and data.indexColumns = 1 leave them out",
                 line, line);
        }
    }

    void takeHeader(std::size_t row) {
        header_ = cells(rows()[row]);
        header_.resize(filledWidth(header_));
        rows().erase(rows().begin(), rows().begin() + static_cast<std::ptrdiff_t>(row) + 1);
    }

    bool firstColumnCounts(std::size_t fromRow, std::size_t first) {
        return std::ranges::all_of(std::span(rows()).subspan(fromRow), [&](const TextLine& line) {
            const Cells row = cells(line);
            return !row.empty() && row[0] == std::to_string(first++);
        });
    }

    bool firstColumnIsNumbered() { return firstColumnCounts(0, 0) || firstColumnCounts(0, 1); }

    /// The first row's cells, less the empty ones that end every row and that no header names.
    std::size_t width() {
        const std::size_t most = cells(rows()[0]).size();
        std::size_t filled = header_.size() <= most ? header_.size() : 0;
        for (std::size_t i = 0; i < rows().size() && filled < most; ++i)
            filled = std::max(filled, filledWidth(cells(rows()[i])));
        const DataLayout& stated = input_.stated;
        if (stated.size && (*stated.size)[1] != 0 && (*stated.size)[0] * stated.channels.value_or(1) == most)
            return most;
        if (filled > 0 && filled < most && header_.empty() && !stated.size && table_.separator != ' ') {
            note(FieldId::DataSize,
                 "every row ends with a separator, which was passed over; a data.size that is {} wide reads "
                 "missing values there",
                 most);
        }
        return std::clamp<std::size_t>(filled, 1, std::max<std::size_t>(most, 1));
    }

    std::size_t indexColumns() {
        const auto [count, reason] = findIndex();
        if (count > 0) {
            note(FieldId::DataIndexColumns,
                 "{} left out as the labels of the rows, since {}; data.indexColumns = 0 says otherwise",
                 count == 1 ? "the first column was" : fmt::format("the first {} columns were", count), reason);
        }
        return count;
    }

    std::pair<std::size_t, std::string_view> findIndex() {
        const std::size_t all = table_.endColumn;
        if (all == 1) return {};
        const auto hasName = [](std::string_view cell) { return !cell.empty() && !cell.starts_with("Unnamed: "); };
        const auto named = std::ranges::find_if(header_, hasName);
        const auto unnamed = static_cast<std::size_t>(named - header_.begin());
        if (header_.size() == all && unnamed > 0 && unnamed >= labelColumns_ && named != header_.end() &&
            std::all_of(named, header_.end(), hasName))
            return {unnamed, "the header has no name there"};
        if (labelColumns_ > 0) return {labelColumns_, "there are words there"};
        // R's write.table gives the row names no cell in the header, and puts them in quotes.
        const std::string_view firstRow = trimmed(rows()[0].text);
        const bool onlyLabelQuoted = firstRow.starts_with('"') && std::ranges::count(firstRow, '"') == 2;
        if (header_.size() + 1 == all && (onlyLabelQuoted || (header_.size() > 1 && firstColumnIsNumbered())))
            return {1, "the header is one name short"};
        if (header_.size() == all && lowerCase(header_[0]) == "index" && firstColumnIsNumbered())
            return {1, "it is called index and counts them"};
        std::size_t empty = all;
        for (std::size_t i = 0; i < rows().size() && empty > 0; ++i) {
            const Cells row = cells(rows()[i]);
            const auto filled = std::ranges::find_if_not(row, &std::string_view::empty);
            if (filled != row.end()) empty = std::min(empty, static_cast<std::size_t>(filled - row.begin()));
        }
        const bool isMargin = empty < all && rows().size() > 1 && header_.size() != all;
        return {isMargin ? empty : 0, "no row has a value there"};
    }

    /// In a single column, a blank line is how a spreadsheet writes an empty cell.
    void keepBlankLines(std::span<const TextLine> lines) {
        if (!options_.headerLines && header_.empty() && isBlank(lines[0])) {
            const std::size_t before = lines[0].number - 1;
            while (isBlank(lines[0])) lines = lines.subspan(1);
            note(FieldId::DataHeaderLines,
                 "the blank lines before line {} were passed over; data.headerLines = {} reads them as missing values",
                 lines[0].number, before);
        }
        const auto bothFilled = [](const TextLine& a, const TextLine& b) { return !isBlank(a) && !isBlank(b); };
        const bool doubleSpaced = rows().size() > 3 && lines.size() <= 2 * rows().size() &&
                                  std::ranges::adjacent_find(lines, bothFilled) == lines.end();
        if (!doubleSpaced || options_.headerLines) rows().assign(lines.begin(), lines.end());
        else if (!options_.skipEmptyRows)
            note(FieldId::DataHeaderLines,
                 "every other line is blank, and was passed over; data.headerLines = {} reads them as missing values",
                 lines[0].number - 1);
    }

    /// Empty rows hold missing values, unless the scenario skips them or states a size that ends before them.
    void dropEmptyRows() {
        const auto isEmpty = [&](const TextLine& line) { return filledWidth(cells(line)) == 0; };
        if (options_.skipEmptyRows) std::erase_if(rows(), isEmpty);
        if (rows().empty()) refuse("there are no numbers in it");
        if (!input_.stated.size) return;
        const std::size_t stated =
            saturatingProduct({texelCount(*input_.stated.size), input_.stated.channels.value_or(1)});
        while (rows().size() > 1 && (rows().size() - 1) * table_.columns() * input_.filesInStack >= stated &&
               isEmpty(rows().back()))
            rows().pop_back();
    }

    [[nodiscard]] bool isUnlabelled(const TextLine& line) const {
        const Cells row = cells(line);
        return filledWidth(row) > 0 && row[0].empty();
    }

    void doubtFirstRow() {
        if (rows().size() < 2) return;
        const auto valuesIn = [&](const TextLine& line) {
            Cells row = cells(line);
            row.resize(table_.endColumn);
            row.erase(row.begin(), row.begin() + static_cast<std::ptrdiff_t>(table_.firstColumn));
            return row;
        };
        const Cells first = valuesIn(rows()[0]);
        const Cells second = valuesIn(rows()[1]);
        const bool unlikeTheRest = std::ranges::any_of(second, isFraction);
        const bool fromZero =
            countsFrom(first, 0) && (first.size() > 1 ? !countsFrom(second, first.size()) : unlikeTheRest);
        const bool fromOne = first.size() > 1 && countsFrom(first, 1) && unlikeTheRest;
        // Labels such as years are whole, where every row of values has a fraction.
        constexpr std::size_t rowsToJudgeBy = 16;
        const bool onlyWholeRow =
            rows().size() > 2 && std::ranges::all_of(first, isNumber) && std::ranges::none_of(first, isFraction) &&
            std::ranges::all_of(rows() | std::views::drop(1) | std::views::take(rowsToJudgeBy),
                                [&](const TextLine& line) {
                                    const Cells row = valuesIn(line);
                                    return std::ranges::any_of(row, isFraction) || std::ranges::none_of(row, isNumber);
                                }) &&
            unlikeTheRest;
        const bool lacksLabel = table_.firstColumn > 0 && isUnlabelled(rows()[0]) && !isUnlabelled(rows()[1]);
        if (lacksLabel || (header_.empty() && (fromZero || fromOne || onlyWholeRow))) {
            note(FieldId::DataHeaderLines,
                 "line {0} was read as data, though it may only label the columns; data.headerLines = {0} leaves it "
                 "out",
                 rows()[0].number);
        }
    }

    /// Under a header, a row of dashes may be a rule, or say that there are no units.
    void doubtDashes() {
        const auto isDash = [](std::string_view cell) { return cell == "-" || cell == "--"; };
        if (header_.empty() || isBlank(rows()[0]) || !std::ranges::all_of(cells(rows()[0]), isDash)) return;
        note(FieldId::DataHeaderLines,
             "the dashes on line {0} were read as missing values; data.headerLines = {0} leaves them out",
             rows()[0].number);
    }

    void doubtFirstColumn() {
        if (table_.columns() < 2 || rows().size() < 2) return;
        if (firstColumnCounts(0, 0) || ((rows().size() > 2 || !header_.empty()) && firstColumnCounts(0, 1))) {
            note(FieldId::DataIndexColumns, "the first column was read as data, though it may only number the rows; "
                                            "data.indexColumns = 1 leaves it out");
        }
    }

    /// Two columns of whole numbers may be one with decimal commas: under one name, or where they read as fractions do.
    void doubtCommas() {
        const auto isOneNumber = [](const TextLine& line) { return isNumber(trimmed(line.text)); };
        const auto isBelowOne = [](const TextLine& line) {
            return line.text.starts_with("0,") || line.text.starts_with("-0,");
        };
        const auto isPadded = [](std::string_view cell) { return cell.size() > 1 && cell[0] == '0'; };
        const auto hasLeadingZero = [&](const TextLine& line) {
            const Cells row = cells(line);
            return row.size() == 2 && isPadded(row[1]) && !isPadded(row[0]);
        };
        if (table_.separator == ',' && table_.columns() == 2 &&
            (header_.size() == 1 ||
             (header_.empty() && rows().size() > 1 &&
              (std::ranges::all_of(rows(), isBelowOne) || std::ranges::any_of(rows(), hasLeadingZero)))) &&
            std::ranges::all_of(rows(), isOneNumber))
            note(FieldId::DataSeparator,
                 "commas were read as separators; data.separator = \";\" makes them decimal marks");
    }

    const EncodedFile& input_;
    const ReadOptions& options_;
    TextTable table_;
    Cells header_;                 ///< the last line before the data, if there is one
    std::size_t labelColumns_ = 0; ///< as stated, or as far as the rows begin with words
};

} // namespace

TextTable findTable(std::string_view text, const EncodedFile& input) { return TableFinder(text, input).find(); }

} // namespace texelscope
