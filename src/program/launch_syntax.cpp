#include "program/launch_syntax.hpp"

namespace texelscope {

namespace {

/// Bounds the searches in a hostile file.
constexpr std::size_t longestPart = 1024;

bool isName(const Tokens& tokens, std::size_t index) {
    return tokens.is(index, Token::Kind::Word) &&
           !tokens.isOneOf(index, {"if", "else", "for", "while", "do", "switch", "return", "constexpr"});
}

/// Walks back over names, template arguments, subscripts and calls.
std::optional<std::size_t> kernelStart(const Tokens& tokens, std::size_t end) {
    std::optional<std::size_t> first;
    for (std::size_t i = end - 1, steps = 0; steps < longestPart; ++steps) {
        const std::size_t opener = std::min(tokens.partner(i), tokens.anglePartner(i));
        if (opener < i) {
            first = opener;
            if (tokens[i] == ")" && !isName(tokens, opener - 1)) break;
            i = opener - 1;
            continue;
        }
        if (!isName(tokens, i)) break;
        first = i;
        if (tokens[i - 1] == "template") --i;
        if (!tokens.isOneOf(i - 1, {"::", ".", "->"})) break;
        first = i - 1;
        if (tokens[i - 1] == "::" && !isName(tokens, i - 2) && tokens[i - 2] != ">") break;
        i -= 2;
    }
    return first;
}

/// The first of the three > that the arguments follow.
std::optional<std::size_t> sizesEnd(const Tokens& tokens, std::size_t first) {
    for (std::size_t i = first, steps = 0; steps < longestPart && !tokens.isOneOf(i, {";", ")", "}", ""}); ++steps) {
        if (tokens[i] == ">" && tokens[i + 1] == ">" && tokens[i + 2] == ">" && tokens[i + 3] == "(") return i;
        i = std::max(i, tokens.partner(i)) + 1;
    }
    return std::nullopt;
}

} // namespace

void rewriteLaunch(Tokens& tokens, std::size_t index) {
    if (tokens[index] != "<" || tokens[index + 1] != "<" || tokens[index + 2] != "<" || tokens[index - 1] == "operator")
        return;
    const std::optional<std::size_t> kernel = kernelStart(tokens, index);
    const std::optional<std::size_t> closer = sizesEnd(tokens, index + 3);
    if (!kernel || !closer || tokens.partner(*closer + 3) == *closer + 3) return;
    tokens.erase(*kernel, index + 2);
    tokens.replace(*kernel, "(texelscopeConfigure(");
    tokens.erase(*closer, *closer + 2);
    tokens.replace(*closer, "), " + tokens.joined(*kernel, index - 1));
    tokens.append(tokens.partner(*closer + 3), ")");
}

void rewriteLaunchCall(Tokens& tokens, std::size_t index) {
    if (tokens[index] != "cudaLaunchKernel" || tokens[index + 1] != "(") return;
    const std::size_t cast = index + 2;
    const std::size_t last = tokens[cast] == "reinterpret_cast" ? tokens.anglePartner(cast + 1) : tokens.partner(cast);
    if (last > cast && tokens[last - 1] == "*" && tokens.isOneOf(last - 2, {"void", "const"})) tokens.erase(cast, last);
}

} // namespace texelscope
