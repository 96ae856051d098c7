#include "program/tokens.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace texelscope {

namespace {

constexpr auto none = std::string_view::npos;

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isWordLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || isDigit(c) || c == '_' || c == '$' || (c & 0x80) != 0;
}

std::size_t quotedLength(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
}

/// From the quote of R"tag( to that of )tag".
std::size_t rawLength(std::string_view text) {
    constexpr std::size_t longestTag = 16;
    const std::size_t open = text.substr(0, longestTag + 2).find('(');
    if (open == none) return quotedLength(text);
    const std::string closer = ")" + std::string(text.substr(1, open - 1)) + "\"";
    const std::size_t close = text.find(closer, open);
    return close == none ? text.size() : close + closer.size();
}

} // namespace

Token firstToken(std::string_view text) {
    if (text[0] == '"' || text[0] == '\'') return {Token::Kind::Quoted, text.substr(0, quotedLength(text))};
    if (!isWordLetter(text[0]))
        return {Token::Kind::Sign, text.substr(0, text.starts_with("::") || text.starts_with("->") ? 2 : 1)};
    const bool isNumber = isDigit(text[0]);
    std::size_t length = 1;
    while (length < text.size() &&
           (isWordLetter(text[length]) || (isNumber && (text[length] == '.' || text[length] == '\''))))
        ++length;
    constexpr std::array<std::string_view, 5> rawPrefixes{"R", "LR", "uR", "UR", "u8R"};
    if (text.substr(length).starts_with('"') && std::ranges::count(rawPrefixes, text.substr(0, length)) > 0)
        return {Token::Kind::Quoted, text.substr(0, length + rawLength(text.substr(length)))};
    return {isNumber ? Token::Kind::Number : Token::Kind::Word, text.substr(0, length)};
}

Tokens::Tokens(std::string_view source) {
    for (std::size_t at = 0; at < source.size();) {
        const bool isDirective = source[at] == '#' && (at == 0 || source[at - 1] == '\n');
        if (isDirective) at = std::min(source.find('\n', at), source.size());
        else if (static_cast<unsigned char>(source[at]) <= ' ') ++at;
        else at += tokens_.emplace_back(firstToken(source.substr(at))).text.size();
    }
    pairBrackets();
}

void Tokens::pairBrackets() {
    constexpr std::string_view openers = "([{";
    constexpr std::string_view closers = ")]}";
    partners_.resize(size());
    std::iota(partners_.begin(), partners_.end(), 0);
    std::vector<std::size_t> open;
    for (std::size_t i = 0; i < size(); ++i) {
        if (!is(i, Token::Kind::Sign)) continue;
        const char sign = tokens_[i].text[0];
        if (openers.find(sign) != none) open.push_back(i);
        if (open.empty() || closers.find(sign) != openers.find(tokens_[open.back()].text[0])) continue;
        std::swap(partners_[i], partners_[open.back()]);
        open.pop_back();
    }
}

bool Tokens::isOneOf(std::size_t index, std::initializer_list<std::string_view> texts) const {
    return std::ranges::count(texts, (*this)[index]) > 0;
}

std::size_t Tokens::anglePartner(std::size_t index) const {
    constexpr std::size_t longestList = 512;
    if (!isOneOf(index, {"<", ">"})) return index;
    const bool forward = (*this)[index] == "<";
    int depth = 0;
    for (std::size_t i = index, steps = 0; i < size() && steps < longestList && !isOneOf(i, {";", "{", "}"});
         forward ? ++i : --i, ++steps) {
        if (isOneOf(i, {"<", ">"})) depth += (*this)[i] == (*this)[index] ? 1 : -1;
        if (depth == 0) return i;
        if (forward ? partner(i) < i : partner(i) > i) break;
        i = partner(i);
    }
    return index;
}

} // namespace texelscope
