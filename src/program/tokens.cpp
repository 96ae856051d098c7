#include "program/tokens.hpp"

#include <algorithm>
#include <array>
#include <charconv>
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

/// A marker's path is a C string. Clang writes the bytes of other alphabets in octal.
std::string unescaped(std::string_view quoted) {
    std::string text;
    for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
        if (quoted[i] != '\\') {
            text += quoted[i];
        } else if (i + 4 < quoted.size() && isDigit(quoted[i + 1])) {
            text += static_cast<char>((quoted[i + 1] & 7) << 6 | (quoted[i + 2] & 7) << 3 | (quoted[i + 3] & 7));
            i += 3;
        } else {
            text += quoted[++i];
        }
    }
    return text;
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

Tokens::Tokens(std::string_view source, std::string_view ownHeaders) : source_(source) {
    bool isUsers = true;
    for (std::size_t at = 0; at < source.size();) {
        const bool isDirective = source[at] == '#' && (at == 0 || source[at - 1] == '\n');
        if (isDirective || !isUsers) {
            const std::size_t end = std::min(source.find('\n', at), source.size());
            ++currentLine_;
            if (isDirective) isUsers = readMarker(source.substr(at, end - at), ownHeaders, isUsers);
            at = end + 1;
        } else if (static_cast<unsigned char>(source[at]) <= ' ') {
            currentLine_ += source[at++] == '\n' ? 1 : 0;
        } else {
            const std::string_view text = tokens_.emplace_back(firstToken(source.substr(at))).text;
            if (currentFile_ != nullptr) currentFile_->insert(currentFile_->end(), currentLine_);
            currentLine_ += static_cast<std::uint32_t>(std::ranges::count(text, '\n'));
            at += text.size();
        }
    }
    pairBrackets();
}

bool Tokens::readMarker(std::string_view line, std::string_view ownHeaders, bool wasUsers) {
    const std::size_t quote = line.find('"');
    if (line.size() < 3 || line[1] != ' ' || !isDigit(line[2]) || quote == none) return wasUsers;
    const std::string_view quoted = line.substr(quote, quotedLength(line.substr(quote)));
    const std::string path = unescaped(quoted);
    std::from_chars(&line[2], &line[quote], currentLine_);
    // Flag 3 marks a system header, but also a system macro in a user's file, so a file's first marker decides.
    const bool isOther =
        !userFiles_.contains(path) &&
        (otherFiles_.contains(path) || line.find('3', quote + quoted.size()) != none || path.starts_with('<') ||
         path.ends_with('/') || (!ownHeaders.empty() && path.starts_with(ownHeaders)));
    if (isOther) otherFiles_.insert(path);
    else currentFile_ = &userFiles_[path];
    return !isOther;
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

std::string Tokens::joined(std::size_t first, std::size_t last) const {
    std::string text;
    for (std::size_t i = first; i <= last && i < size(); ++i) {
        if (i > first && tokens_[i - 1].text.end() != tokens_[i].text.begin()) text += ' ';
        text += tokens_[i].text;
    }
    std::ranges::replace(text, '\n', ' ');
    return text;
}

void Tokens::replace(std::size_t index, std::string text) {
    if (index < size()) edits_[index].instead = std::move(text);
}

void Tokens::erase(std::size_t first, std::size_t last) {
    for (std::size_t i = first; i <= last && i < size(); ++i) replace(i, "");
}

void Tokens::prepend(std::size_t index, const std::string& text) {
    if (index < size()) edits_[index].before += text;
}

void Tokens::append(std::size_t index, const std::string& text) {
    if (index < size()) edits_[index].after += text;
}

std::string Tokens::edited() const {
    std::string text;
    std::size_t copied = 0;
    for (const auto& [index, edit] : edits_) {
        const std::string_view old = tokens_[index].text;
        const auto at = static_cast<std::size_t>(old.data() - source_.data());
        text.append(source_.substr(copied, at - copied)).append(edit.before);
        if (edit.instead)
            text.append(*edit.instead).append(static_cast<std::size_t>(std::ranges::count(old, '\n')), '\n');
        else text.append(old);
        text += edit.after;
        copied = at + old.size();
    }
    return text.append(source_.substr(copied));
}

} // namespace texelscope
