#include "program/included_names.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace texelscope {

namespace {

std::string_view afterBlanksAndComments(std::string_view text) {
    for (text = trimmed(text); text.starts_with("/*") && text.find("*/") != std::string_view::npos;)
        text = trimmed(text.substr(text.find("*/") + 2));
    return text;
}

/// Removes the first line, with those that a backslash joins to it.
std::string_view takeJoinedLine(std::string_view& source) {
    std::size_t end = source.find_first_of("\r\n");
    while (end != std::string_view::npos && end > 0 && source[end - 1] == '\\')
        end = source.find_first_of("\r\n", end + (source.substr(end).starts_with("\r\n") ? 2 : 1));
    const std::string_view line = source.substr(0, end);
    source.remove_prefix(std::min(line.size() + 1, source.size()));
    return line;
}

void addNamesOfDirective(std::string_view directive, IncludedNames& names) {
    const std::string_view word = directive.substr(0, directive.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
    const std::string_view rest = afterBlanksAndComments(directive.substr(word.size()));
    const bool includes = word == "include" || word == "include_next" || word == "import";
    if (includes && (rest.starts_with('"') || rest.starts_with('<'))) {
        names.written.push_back(rest.substr(1, rest.find(rest[0] == '<' ? '>' : '"', 1) - 1));
        return;
    }
    std::ranges::copy(fileNamesIn(rest), std::back_inserter(names.inMacros));
    if (includes || rest.find("__has_include") != std::string_view::npos) names.includesByMacro = true;
}

} // namespace

IncludedNames includedNamesIn(std::string_view source) {
    IncludedNames names;
    while (!source.empty()) {
        std::string_view line = afterBlanksAndComments(takeJoinedLine(source));
        // A comment from an earlier line may end on this one.
        if (const std::size_t end = line.find("*/"); !line.starts_with('#') && end != std::string_view::npos)
            line = afterBlanksAndComments(line.substr(end + 2));
        if (line.starts_with('#')) addNamesOfDirective(afterBlanksAndComments(line.substr(1)), names);
    }
    return names;
}

std::vector<std::string_view> fileNamesIn(std::string_view text) {
    std::vector<std::string_view> names;
    while (!text.empty()) {
        const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n\\\"<>(),="));
        const std::size_t ending = word.rfind('.') + 1;
        if (ending != 0 && ending < word.size() && std::isalpha(static_cast<unsigned char>(word[ending])) != 0)
            names.push_back(word);
        text.remove_prefix(std::min(word.size() + 1, text.size()));
    }
    return names;
}

} // namespace texelscope
