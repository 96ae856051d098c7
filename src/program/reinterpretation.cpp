#include "program/reinterpretation.hpp"

#include "program/tokens.hpp"

#include <regex>

namespace texelscope {

namespace {

/// One line's code, with none of its comments, which may have begun on an earlier line.
std::string codeAt(const Sources& sources, const SourceLine& line) {
    std::string code;
    bool inComment = false;
    for (std::uint32_t number = 1; number <= line.line; ++number) {
        code.clear();
        for (std::string_view rest = sources.textAt({line.file, number}); !rest.empty();) {
            if (!inComment && rest.starts_with("//")) break;
            const bool isDelimiter = rest.starts_with(inComment ? "*/" : "/*");
            const std::size_t length = isDelimiter ? 2 : inComment ? 1 : firstToken(rest).text.size();
            code += isDelimiter || inComment ? " " : rest.substr(0, length);
            inComment = inComment != isDelimiter;
            rest.remove_prefix(length);
        }
    }
    return code;
}

bool isBitCast(std::string_view name) {
    constexpr std::size_t longestName = 32;
    static const std::regex casts(
        "__(u?int|u?short|longlong|float|double|half)_as_(u?int|u?short|longlong|float|double|half)");
    return name.size() <= longestName && std::regex_match(name.begin(), name.end(), casts);
}

/// The fetch's function, and each variable that its statement sets. Empty where a macro hides the fetch.
std::set<std::string_view> namesOfResult(const Tokens& tokens, std::string_view function) {
    std::set<std::string_view> names;
    std::set<std::string_view> targets;
    bool fetches = false;
    for (std::size_t i = 0; i <= tokens.size(); ++i) {
        fetches = fetches || tokens[i] == function;
        if (tokens.is(i, Token::Kind::Word) && (tokens[i] == function || tokens[i + 1] == "=" || tokens[i - 1] == "&"))
            targets.insert(tokens[i]);
        if (i < tokens.size() && tokens[i] != ";") continue;
        if (std::exchange(fetches, false)) names.merge(targets);
        targets.clear();
    }
    return names;
}

} // namespace

bool isReinterpreted(const Sources& sources, const TracedSite& site) {
    const SourceLine line = site.when.place.line();
    // Reading the file up to this line takes longer than this test.
    if (sources.textAt(line).find("_as_") == std::string_view::npos) return false;
    const std::string code = codeAt(sources, line);
    const std::string function = functionName(site);
    const Tokens tokens(code);
    const std::set<std::string_view> fetched = namesOfResult(tokens, function);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (!isBitCast(tokens[i]) || tokens[i + 1] != "(") continue;
        // The call may go on in the next line.
        const std::size_t end = tokens.partner(i + 1) > i + 1 ? tokens.partner(i + 1) : tokens.size();
        for (std::size_t inner = i + 2; inner < end; ++inner) {
            if (fetched.empty() || fetched.contains(tokens[inner])) return true;
        }
    }
    return false;
}

} // namespace texelscope
