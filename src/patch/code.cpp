#include "patch/code.hpp"

#include "base/text.hpp"
#include "program/blanking.hpp"

#include <fmt/ranges.h>

namespace texelscope::patching {

namespace {

std::size_t lineStartAt(const std::string& text, std::size_t offset) {
    return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

std::string wholeLines(const Piece& statement, std::string_view content) {
    const std::string& text = statement.code->text();
    const std::size_t start = lineStartAt(text, statement.code->offsetOf(statement.first));
    const bool crlf = text.substr(start, text.find('\n', start) - start).ends_with('\r');
    const std::string indent = text.substr(start, text.find_first_not_of(" \t", start) - start);
    std::string lines;
    for (const std::string_view line : split(content, '\n'))
        lines += fmt::format("{}{}{}", indent, line, crlf ? "\r\n" : "\n");
    return lines;
}

bool opensInitializer(const Tokens& tokens, std::size_t brace) {
    return tokens[brace] == "{" && tokens.isOneOf(brace - 1, {"=", "(", ","});
}

} // namespace

std::string_view Piece::operator[](std::size_t index) const {
    return index < size() ? code->tokens()[first + index] : "";
}

std::string Piece::text() const {
    if (size() == 0) return "";
    const std::size_t offset = code->offsetOf(first);
    return code->text().substr(offset, code->offsetOf(end - 1) + code->tokens()[end - 1].size() - offset);
}

std::string Piece::squeezed() const {
    std::string joined;
    for (std::size_t i = 0; i < size(); ++i) joined += (*this)[i];
    return joined;
}

bool Piece::holds(std::string_view word) const {
    for (std::size_t i = 0; i < size(); ++i) {
        if ((*this)[i] == word) return true;
    }
    return false;
}

bool Piece::isName() const { return size() == 1 && code->tokens().is(first, Token::Kind::Word); }

TextEdit Piece::replacedBy(std::string replacement) const {
    return {code->name(), code->offsetOf(first), text().size(), std::move(replacement)};
}

TextEdit Piece::precededBy(std::string_view statement) const {
    const Piece own = code->statementAround(first);
    const std::size_t offset = code->offsetOf(own.first);
    if (own.first > 0 && code->lineOf(own.first - 1) == code->lineOf(own.first))
        return {code->name(), offset, 0, fmt::format("{} ", fmt::join(split(statement, '\n'), " "))};
    return {code->name(), lineStartAt(code->text(), offset), 0, wholeLines(own, statement)};
}

TextEdit Piece::followedBy(std::string_view statement) const {
    const Piece own = code->statementAround(first);
    const std::size_t offset = code->offsetOf(own.end - 1) + code->tokens()[own.end - 1].size();
    if (own.end == code->tokens().size() || code->lineOf(own.end) == code->lineOf(own.end - 1))
        return {code->name(), offset, 0, fmt::format(" {}", statement)};
    return {code->name(), code->text().find('\n', offset) + 1, 0, wholeLines(own, statement)};
}

Code::Code(std::string name, std::string text, const std::set<std::uint32_t>& skippedLines)
    : name_(std::move(name)), text_(std::move(text)), plain_(withoutDirectives(withoutComments(text_), skippedLines)),
      tokens_(plain_) {
    std::uint32_t line = 1;
    for (std::size_t i = 0, counted = 0; i < tokens_.size(); counted = offsetOf(i++)) {
        line += static_cast<std::uint32_t>(std::count(&plain_[counted], &plain_[offsetOf(i)], '\n'));
        lines_.push_back(line);
    }
}

std::size_t Code::offsetOf(std::size_t token) const {
    return token < tokens_.size() ? static_cast<std::size_t>(tokens_[token].data() - plain_.data()) : plain_.size();
}

Piece Code::statementsAt(std::uint32_t line) const {
    const auto [first, end] = std::ranges::equal_range(lines_, line);
    if (first == end) return {this, 0, 0};
    Piece statements{this, statementAround(static_cast<std::size_t>(first - lines_.begin())).first,
                     statementAround(static_cast<std::size_t>(end - lines_.begin()) - 1).end};
    // A function's head is no statement of its body.
    const Piece head = statementAround(statements.first);
    if (head.end < statements.end && head[head.size() - 1] == "{" && !functionAround(head.first))
        statements.first = head.end;
    return statements;
}

Piece Code::statementAround(std::size_t token) const {
    const auto divides = [&](std::size_t i) {
        return tokens_.isOneOf(i, {";", "{", "}"}) && !opensInitializer(tokens_, std::min(i, tokens_.partner(i)));
    };
    std::size_t first = token;
    while (first > 0 && !divides(first - 1)) first = std::min(first - 1, tokens_.partner(first - 1));
    std::size_t last = token;
    while (last + 1 < tokens_.size() && !divides(last)) last = std::max(last, tokens_.partner(last)) + 1;
    return {this, first, std::min(last + 1, tokens_.size())};
}

Piece Code::blockAround(std::size_t token) const {
    for (std::size_t i = token; i-- > 0; i = std::min(i, tokens_.partner(i))) {
        if (tokens_[i] == "{" && tokens_.partner(i) >= token) return {this, i, tokens_.partner(i) + 1};
    }
    return whole();
}

std::optional<CallSyntax> Code::functionAround(std::size_t token) const {
    std::optional<CallSyntax> outermost;
    for (Piece block = blockAround(token); block.first > 0; block = blockAround(block.first)) {
        std::size_t close = block.first - 1;
        while (tokens_.isOneOf(close, {"const", "noexcept", "override"})) --close;
        if (tokens_[close] != ")") continue;
        // Past a constructor's initializers.
        for (std::size_t name = tokens_.partner(close) - 1;
             tokens_.isOneOf(name - 1, {",", ":"}) && tokens_[name - 2] == ")"; name = tokens_.partner(close) - 1)
            close = name - 2;
        if (std::optional<CallSyntax> head = callNamedAt(*this, tokens_.partner(close) - 1)) {
            head->whole.end = block.end;
            outermost = head;
        }
    }
    return outermost;
}

Piece Code::before(std::size_t token) const {
    const std::optional<CallSyntax> function = functionAround(token);
    return {this, function ? function->whole.first : 0, token};
}

std::vector<Piece> listItems(const Piece& list) {
    const Tokens& tokens = list.code->tokens();
    std::vector<Piece> items;
    std::size_t start = list.first;
    for (std::size_t i = list.first; i < list.end; i = std::max(i, tokens.partner(i)) + 1) {
        if (tokens[i] == "<" && tokens[tokens.anglePartner(i) + 1] == "(") i = tokens.anglePartner(i);
        if (tokens[i] == ",") items.push_back({list.code, std::exchange(start, i + 1), i});
    }
    if (start < list.end) items.push_back({list.code, start, list.end});
    return items;
}

std::optional<CallSyntax> callNamedAt(const Code& code, std::size_t token) {
    const Tokens& tokens = code.tokens();
    if (!tokens.is(token, Token::Kind::Word)) return std::nullopt;
    CallSyntax call{{&code, token, token + 1}};
    std::size_t open = token + 1;
    if (tokens[open] == "<" && tokens.anglePartner(open) > open) {
        call.templateArguments = {&code, open + 1, tokens.anglePartner(open)};
        open = call.templateArguments->end + 1;
    }
    if (tokens[open] != "(" || tokens.partner(open) == open) return std::nullopt;
    call.arguments = listItems({&code, open + 1, tokens.partner(open)});
    call.whole = {&code, token, tokens.partner(open) + 1};
    return call;
}

std::vector<CallSyntax> callsIn(const Piece& piece, std::string_view prefix) {
    std::vector<CallSyntax> calls;
    for (std::size_t i = 0; i < piece.size(); ++i) {
        if (!piece[i].starts_with(prefix)) continue;
        if (std::optional<CallSyntax> call = callNamedAt(*piece.code, piece.first + i)) calls.push_back(*call);
    }
    return calls;
}

std::optional<Piece> lastAssignment(const Piece& piece, std::string_view target) {
    const Tokens& tokens = piece.code->tokens();
    for (std::size_t sign = piece.end; sign-- > piece.first;) {
        if (tokens[sign] != "=" || tokens[sign + 1] == "=") continue;
        std::string_view rest = target;
        std::size_t first = sign;
        for (; first > piece.first && !rest.empty() && rest.ends_with(tokens[first - 1]); --first)
            rest.remove_suffix(tokens[first - 1].size());
        if (!rest.empty() || tokens.isOneOf(first - 1, {".", "->"})) continue;
        const Piece statement = piece.code->statementAround(sign);
        const std::vector<Piece> values = listItems({piece.code, sign + 1, statement.end - 1});
        if (!values.empty() && values[0].size() > 0) return values[0];
    }
    return std::nullopt;
}

std::optional<Piece> declaredType(const Piece& piece, std::string_view name) {
    const Tokens& tokens = piece.code->tokens();
    const auto isDecoration = [&](std::size_t i) {
        return tokens.isOneOf(i, {"*", "&", "const", "static", "volatile", "extern", "struct", "__restrict__",
                                  "__shared__", "__device__", "__constant__"});
    };
    for (std::size_t at = piece.end; at-- > piece.first;) {
        if (tokens[at] != name || !tokens.isOneOf(at + 1, {";", ",", "=", "[", ")", "(", "{"})) continue;
        std::size_t end = at;
        while (isDecoration(end - 1)) --end;
        const Piece statement = piece.code->statementAround(at);
        if (tokens[end - 1] == ",") {
            // A later name in `float *a, *b;` has the type of the first.
            const Piece head = listItems(statement)[0];
            if (head.end > at) continue;
            for (end = head.first; end < head.end && !tokens.isOneOf(end + 1, {",", "=", "[", "("});) ++end;
            while (isDecoration(end - 1)) --end;
        }
        // What a vector holds counts as its type.
        if (tokens[end - 1] == ">" && tokens[tokens.anglePartner(end - 1) - 1] == "vector")
            return Piece{piece.code, tokens.anglePartner(end - 1) + 1, end - 1};
        std::size_t first = end;
        while (tokens.is(first - 1, Token::Kind::Word) && !isDecoration(first - 1) &&
               !tokens.isOneOf(first - 1, {"return", "else", "sizeof", "delete"}))
            --first;
        std::size_t start = first;
        while (isDecoration(start - 1)) --start;
        // Within an expression, `a * b` would pass for a declaration.
        const std::optional<CallSyntax> function = piece.code->functionAround(piece.end);
        const bool isParameter = function && at > function->name.first && at < tokens.partner(function->whole.end - 1);
        if (first < end && (start == statement.first || isParameter || tokens[start - 2] == "for"))
            return Piece{piece.code, first, end};
    }
    return std::nullopt;
}

} // namespace texelscope::patching
