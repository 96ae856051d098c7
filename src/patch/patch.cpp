#include "patch/patch.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

namespace texelscope {

namespace {

std::vector<std::string> linesWithEndings(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
        lines.emplace_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return lines;
}

struct DiffRow {
    char sign = ' ';
    std::string_view text;
    std::size_t before = 0; ///< how many lines of each side precede it
    std::size_t after = 0;
};

std::string hunkText(std::span<const DiffRow> rows) {
    const auto range = [&](std::size_t skipped, char otherSide) {
        const auto count = rows.size() - static_cast<std::size_t>(std::ranges::count(rows, otherSide, &DiffRow::sign));
        return fmt::format("{},{}", skipped + (count > 0 ? 1 : 0), count);
    };
    std::string text = fmt::format("@@ -{} +{} @@\n", range(rows[0].before, '+'), range(rows[0].after, '-'));
    for (const DiffRow& row : rows)
        text += fmt::format("{}{}{}", row.sign, row.text,
                            row.text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    return text;
}

} // namespace

Revision::Revision(const SourceTexts& original) {
    for (const auto& [name, text] : original) {
        File& file = files_[name] = {linesWithEndings(text)};
        for (std::size_t i = 0; i < file.original.size(); ++i) file.lines.push_back({file.original[i], i});
    }
}

void Revision::edit(File& file, const TextEdit& change) {
    std::size_t offset = change.offset;
    auto first = file.lines.begin();
    for (; first + 1 != file.lines.end() && offset >= first->text.size(); ++first) offset -= first->text.size();
    std::string text = first->text;
    auto last = first + 1;
    for (; last != file.lines.end() && text.size() <= offset + change.length; ++last) text += last->text;

    const std::vector<std::string> made = linesWithEndings(text.replace(offset, change.length, change.text));
    std::span rest(made);
    const std::size_t origin = first->origin;
    for (; first != last && !rest.empty() && first->text == rest.front(); ++first) rest = rest.subspan(1);
    for (; first != last && !rest.empty() && last[-1].text == rest.back(); --last) rest = rest.first(rest.size() - 1);
    std::vector<Line> added;
    for (const std::string& line : rest) added.push_back({line, origin, true});
    file.lines.insert(file.lines.erase(first, last), added.begin(), added.end());
}

void Revision::apply(const Patch& patch) {
    // From the end, so that the other offsets stay true. Insertions at one place keep their order.
    std::vector<TextEdit> edits(patch.edits.rbegin(), patch.edits.rend());
    std::ranges::stable_sort(edits, std::greater(), &TextEdit::offset);
    for (const TextEdit& change : edits) edit(files_.at(change.file), change);
}

SourceTexts Revision::texts() const {
    SourceTexts texts;
    for (const auto& [name, file] : files_) {
        std::string& text = texts[name];
        for (const Line& line : file.lines) text += line.text;
    }
    return texts;
}

std::vector<std::string> Revision::changedFiles() const {
    std::vector<std::string> names;
    for (const auto& [name, file] : files_) {
        if (!std::ranges::equal(file.lines, file.original, {}, &Line::text)) names.push_back(name);
    }
    return names;
}

const Revision::Line* Revision::find(const SourceLine& line) const {
    const auto file = files_.find(line.file);
    const bool exists = file != files_.end() && line.line != 0 && line.line <= file->second.lines.size();
    return exists ? &file->second.lines[line.line - 1] : nullptr;
}

bool Revision::isNew(const SourceLine& line) const { return find(line) != nullptr && find(line)->isNew; }

SourceLine Revision::originalOf(const SourceLine& line) const {
    return find(line) != nullptr ? SourceLine{line.file, static_cast<std::uint32_t>(find(line)->origin + 1)} : line;
}

std::string Revision::hunks(const File& file, std::size_t context) {
    std::vector<DiffRow> rows;
    for (std::size_t before = 0, after = 0; before < file.original.size() || after < file.lines.size();) {
        std::size_t kept = after;
        while (kept < file.lines.size() && file.lines[kept].isNew) ++kept;
        const bool ends = kept == file.lines.size();
        for (; before < (ends ? file.original.size() : file.lines[kept].origin); ++before)
            rows.push_back({'-', file.original[before], before, after});
        for (; after < kept; ++after) rows.push_back({'+', file.lines[after].text, before, after});
        if (!ends) rows.push_back({' ', file.lines[kept].text, before++, after++});
    }
    std::string text;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows[i].sign == ' ') continue;
        const std::size_t first = i - std::min(i, context);
        for (std::size_t next = i + 1; next < rows.size() && next <= i + 2 * context + 1; ++next)
            i = rows[next].sign != ' ' ? next : i;
        text += hunkText(std::span(rows).subspan(first, std::min(i + context + 1, rows.size()) - first));
    }
    return text;
}

std::string Revision::diff() const {
    constexpr std::size_t context = 3;
    std::string text;
    for (const std::string& name : changedFiles())
        text += fmt::format("--- {0}\n+++ {0}\n{1}", name, hunks(files_.at(name), context));
    return text;
}

std::vector<std::string> Revision::changedRows() const {
    std::vector<std::string> rows;
    for (const std::string& name : changedFiles()) {
        const std::string text = hunks(files_.at(name), 0);
        for (const std::string_view line : split(text, '\n')) {
            if (line.starts_with('+') || line.starts_with('-'))
                rows.push_back(fmt::format("{} {}", line[0], trimmed(line.substr(1))));
        }
    }
    return rows;
}

} // namespace texelscope
