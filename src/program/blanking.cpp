#include "program/blanking.hpp"

#include "base/text.hpp"
#include "program/tokens.hpp"

#include <algorithm>
#include <span>

namespace texelscope {

namespace {

void blank(std::string& text, std::size_t from, std::size_t to) {
    for (char& letter : std::span(text).subspan(from, to - from)) letter = letter == '\n' ? letter : ' ';
}

/// A comment or a directive goes on past a line that ends with a backslash.
std::size_t endOfLogicalLine(std::string_view text, std::size_t at) {
    for (std::size_t end = text.find('\n', at); end != std::string_view::npos; end = text.find('\n', end + 1)) {
        if (!text.substr(0, end).ends_with('\\') && !text.substr(0, end).ends_with("\\\r")) return end;
    }
    return text.size();
}

} // namespace

std::string withoutComments(std::string text) {
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = std::string_view(text).substr(at);
        std::size_t end = at + firstToken(rest).text.size();
        if (rest.starts_with("//")) blank(text, at, end = endOfLogicalLine(text, at));
        else if (rest.starts_with("/*")) blank(text, at, end = std::min(text.find("*/", at + 2), text.size() - 2) + 2);
        at = end;
    }
    return text;
}

std::string withoutDirectives(std::string text, const std::set<std::uint32_t>& skippedLines) {
    std::uint32_t line = 1;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = endOfLogicalLine(text, at);
        const bool isDirective = trimmed(std::string_view(text).substr(at, end - at)).starts_with('#');
        const auto nextLine = line + 1 + static_cast<std::uint32_t>(std::count(&text[at], &text[end], '\n'));
        if (isDirective || skippedLines.contains(line)) blank(text, at, end);
        line = nextLine;
        at = end + 1;
    }
    return text;
}

} // namespace texelscope
