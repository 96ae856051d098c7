#include "formats/scenarios/toml_editing.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/scenarios/toml_document.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace texelscope {
namespace {

using KeyPath = std::vector<std::string>;

/// A `key = value` pair or a [header], with its place in the text.
struct Entry {
    KeyPath path;           ///< from the root, as the file spells it
    std::size_t scopeDepth; ///< how much of the path a pair written next to this one leaves unsaid
    bool isHeader;
    bool inBraces;
    std::size_t keyPart; ///< where the last part of its key starts
    std::size_t valueStart;
    std::size_t end;
};

class Outline {
public:
    explicit Outline(std::string_view text) : text_(text) {
        for (std::size_t at = 0; at != std::string_view::npos; at = text.find('\n', lineStarts_.back()))
            lineStarts_.push_back(lineStarts_.empty() ? 0 : at + 1);
        collect(parseDocument(std::string(text), "the file"), {}, 0, false);
        std::ranges::sort(entries_, {}, &Entry::end);
    }

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

private:
    /// The parser counts columns in characters, not bytes.
    [[nodiscard]] std::size_t offsetOf(toml::source_position position) const {
        const auto continuesCharacter = [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; };
        std::size_t at = lineStarts_.at(position.line - 1);
        for (std::size_t column = 1; column < position.column && at < text_.size(); ++column) {
            ++at;
            while (at < text_.size() && continuesCharacter(text_[at])) ++at;
        }
        return at;
    }

    void collect(const toml::table& table, const KeyPath& parent, std::size_t scopeDepth, bool inBraces) {
        for (const auto& [name, given] : table) {
            KeyPath path = parent;
            path.emplace_back(name.str());
            // A lesson's step is edited on its own, as a list of one.
            const bool listOfOne = given.is_array_of_tables() && given.as_array()->size() == 1 &&
                                   !given.as_array()->front().as_table()->is_inline();
            const toml::node& node = listOfOne ? given.as_array()->front() : given;
            const std::size_t key = offsetOf(name.source().begin);
            const std::size_t start = offsetOf(node.source().begin);
            const toml::table* inner = node.as_table();
            if (inner != nullptr && text_[start] == '[') {
                const std::size_t close = text_.find(']', key);
                // [a.b] alone also makes a table a, which has no header of its own.
                if (text_.find('.', key) > close)
                    entries_.push_back({path, path.size(), true, false, key, start, close});
                collect(*inner, path, path.size(), false);
            } else if (inner != nullptr && text_[start] != '{') {
                collect(*inner, path, scopeDepth, inBraces);
            } else {
                const bool listOfHeaders =
                    node.is_array_of_tables() && !node.as_array()->front().as_table()->is_inline();
                entries_.push_back(
                    {path, scopeDepth, listOfHeaders, inBraces, key, start, offsetOf(node.source().end)});
                if (inner != nullptr) collect(*inner, path, path.size(), true);
            }
        }
    }

    std::string_view text_;
    std::vector<std::size_t> lineStarts_;
    std::vector<Entry> entries_;
};

std::size_t sharedDepth(const KeyPath& a, const KeyPath& b) {
    return static_cast<std::size_t>(std::ranges::mismatch(a, b, {}, comparableKey, comparableKey).in1 - a.begin());
}

std::size_t lineStartAt(std::string_view text, std::size_t at) { return at == 0 ? 0 : text.rfind('\n', at - 1) + 1; }
std::size_t lineEndAt(std::string_view text, std::size_t at) {
    return std::min(text.find_first_of("\r\n", at), text.size());
}

/// Just past the string whose opening quote is at `at`.
std::size_t stringEndAt(std::string_view text, std::size_t at) {
    const std::string triple(3, text[at]);
    const std::string quote = text.substr(at).starts_with(triple) ? triple : triple.substr(2);
    for (at += quote.size(); at < text.size() && !text.substr(at).starts_with(quote); ++at) {
        if (quote[0] == '"' && text[at] == '\\') ++at;
    }
    return std::min(at + quote.size(), text.size());
}

void erasePair(std::string& text, const Entry& pair) {
    if (pair.inBraces) {
        const std::size_t before = text.find_last_of(",{", pair.keyPart);
        const std::size_t after = text.find_first_of(",}", pair.end);
        if (text[before] == ',') text.erase(before, pair.end - before);
        else text.erase(before + 1, after - before - (text[after] == ',' ? 0 : 1));
        return;
    }
    const std::size_t start = lineStartAt(text, pair.keyPart);
    // A comment at the end of its line stays.
    const std::size_t rest = std::min(text.find_first_of("#\n", pair.end), text.size());
    text.erase(start, rest - start + (rest < text.size() && text[rest] == '\n' ? 1 : 0));
}

/// The last of the entries that are nearest to `path` and beside which it can be written; null if there is none.
const Entry* neighbourOf(const Outline& outline, const KeyPath& path) {
    const Entry* best = nullptr;
    for (const Entry& entry : outline.entries()) {
        const std::size_t shared = sharedDepth(entry.path, path);
        const bool related = path.size() == 1 ? entry.path.size() == 1 : shared > 0;
        if (related && shared >= entry.scopeDepth && (best == nullptr || shared >= sharedDepth(best->path, path)))
            best = &entry;
    }
    return best;
}

void insertPair(std::string& text, const Outline& outline, KeyPath path, std::string_view value) {
    const std::string newLine = inLineEndingsOf(text, "\n");
    const auto pairFrom = [&](std::size_t depth) {
        return fmt::format("{} = {}", fmt::join(std::span(path).subspan(depth), "."), value);
    };
    const std::vector<Entry>& entries = outline.entries();
    if (const Entry* neighbour = neighbourOf(outline, path)) {
        // Another spelling of a section would be another table.
        std::copy_n(neighbour->path.begin(), sharedDepth(neighbour->path, path), path.begin());
        const bool insideIt = !neighbour->isHeader && text[neighbour->valueStart] == '{' &&
                              sharedDepth(neighbour->path, path) == neighbour->path.size();
        if (insideIt) {
            const std::size_t last = text.find_last_not_of(" \t", neighbour->end - 2);
            text.insert(last + 1, (text[last] == '{' ? "" : ", ") + pairFrom(neighbour->path.size()));
        } else if (neighbour->inBraces) {
            text.insert(neighbour->end, ", " + pairFrom(neighbour->scopeDepth));
        } else {
            text.insert(lineEndAt(text, neighbour->end), newLine + pairFrom(neighbour->scopeDepth));
        }
    } else if (entries.empty()) {
        text += pairFrom(0) + newLine;
    } else if (path.size() == 1) {
        text.insert(lineStartAt(text, entries.front().keyPart), pairFrom(0) + newLine);
    } else if (std::ranges::none_of(entries, &Entry::isHeader)) {
        text.insert(lineEndAt(text, entries.back().end), newLine + pairFrom(0));
    } else {
        text.insert(lineEndAt(text, entries.back().end),
                    fmt::format("{0}{0}[{1}]{0}{2}", newLine, fmt::join(std::span(path).first(path.size() - 1), "."),
                                pairFrom(path.size() - 1)));
    }
}

} // namespace

std::string commentsIn(std::string_view text) {
    std::string comments;
    for (std::size_t at = 0; (at = text.find_first_of("#\"'", at)) != std::string_view::npos;) {
        const std::size_t end = text[at] == '#' ? lineEndAt(text, at) : stringEndAt(text, at);
        if (text[at] == '#') comments += fmt::format("{}\n", text.substr(at, end - at));
        at = end;
    }
    return comments;
}

std::string inLineEndingsOf(std::string_view original, std::string_view text) {
    return fmt::to_string(
        fmt::join(split(text, '\n'), original.find("\r\n") != std::string_view::npos ? "\r\n" : "\n"));
}

std::string inEncodingOf(const DecodedText& original, std::string_view text) {
    // New text is only ever in double quotes, where an escape is the same character.
    return encodeText(text, original.encoding, original,
                      [](std::string_view character) { return fmt::format("\\U{:08X}", codePointOf(character)); });
}

std::string withTomlValue(std::string text, std::string_view key, std::string_view value) {
    const Outline outline(text);
    const std::vector<std::string_view> parts = split(key, '.');
    const KeyPath path(parts.begin(), parts.end());
    const auto found = std::ranges::find_if(outline.entries(), [&](const Entry& entry) {
        return entry.path.size() == path.size() && sharedDepth(entry.path, path) == path.size();
    });
    if (found == outline.entries().end()) {
        if (!value.empty()) insertPair(text, outline, path, inLineEndingsOf(text, value));
        return text;
    }
    if (found->isHeader) refuse("{} is written as a table", key);
    const std::size_t length = found->end - found->valueStart;
    const std::string comments = inLineEndingsOf(text, commentsIn(text.substr(found->valueStart, length)));
    const std::size_t line = lineStartAt(text, found->keyPart);
    if (value.empty()) erasePair(text, *found);
    else text.replace(found->valueStart, length, inLineEndingsOf(text, value));
    return text.insert(line, comments);
}

} // namespace texelscope
