#include "patch/assignments.hpp"

#include "patch/expressions.hpp"

namespace texelscope::patching {

namespace {

std::optional<Assignment> assignmentOf(Piece statement) {
    const Tokens& tokens = statement.code->tokens();
    while (tokens.isOneOf(statement.first, {"if", "for", "while", "else"}) && statement.first < statement.end)
        statement.first = (statement[0] == "else" ? statement.first : tokens.partner(statement.first + 1)) + 1;
    constexpr std::size_t shortest = 4;
    if (statement.first + shortest > statement.end || tokens[statement.end - 1] != ";") return std::nullopt;
    const Piece whole = statement.part(0, statement.size() - 1);
    const std::size_t size = whole.size();
    for (std::size_t i = whole.first; i < whole.end; i = std::max(i, tokens.partner(i)) + 1) {
        if (tokens[i] != "=" || i == whole.first) continue;
        const bool hasSign = tokens.isOneOf(i - 1, {"+", "-", "*", "/", "%", "|", "&", "^", "<", ">"});
        return Assignment{whole,
                          {whole.code, whole.first, hasSign ? i - 1 : i},
                          hasSign ? tokens[i - 1] : "",
                          Piece{whole.code, i + 1, whole.end}};
    }
    for (const std::string_view sign : {"+", "-"}) {
        if (whole[0] == sign && whole[1] == sign) return Assignment{whole, whole.part(2, size), sign};
        // `*p++` moves the pointer.
        if (whole[size - 1] == sign && whole[size - 2] == sign && whole[0] != "*")
            return Assignment{whole, whole.part(0, size - 2), sign};
    }
    return std::nullopt;
}

bool isSame(const Piece& a, const Piece& b) {
    return withoutParentheses(a).squeezed() == withoutParentheses(b).squeezed();
}

/// `if (a > most) most = a`, either way round.
std::optional<Accumulation> guardedExtreme(const Assignment& assignment) {
    const Code& code = *assignment.whole.code;
    const Tokens& tokens = code.tokens();
    const std::size_t close = assignment.whole.first - 1;
    const std::size_t open = tokens.partner(close);
    if (tokens[close] != ")" || tokens[open - 1] != "if" || tokens[assignment.whole.end + 1] == "else")
        return std::nullopt;
    for (std::size_t i = open + 1; i < close; i = std::max(i, tokens.partner(i)) + 1) {
        if (!tokens.isOneOf(i, {"<", ">"})) continue;
        const Piece left{&code, open + 1, i};
        const Piece right{&code, i + (tokens[i + 1] == "=" ? 2 : 1), close};
        const bool valueIsLeft = isSame(left, *assignment.value) && isSame(right, assignment.target);
        if (valueIsLeft || (isSame(right, *assignment.value) && isSame(left, assignment.target)))
            return Accumulation{{&code, open - 1, assignment.whole.end},
                                (tokens[i] == ">") == valueIsLeft ? "max" : "min",
                                assignment.value->text()};
    }
    return std::nullopt;
}

std::optional<Accumulation> spelledOut(const Assignment& assignment) {
    const Piece& target = assignment.target;
    const Piece& value = *assignment.value;
    if (const auto call = callNamedAt(*value.code, value.first);
        call && call->whole.end == value.end && call->arguments.size() == 2) {
        for (std::size_t own = 0; own < 2 && (value[0] == "max" || value[0] == "min"); ++own) {
            if (isSame(call->arguments[own], target))
                return Accumulation{assignment.whole, value[0], call->arguments[1 - own].text()};
        }
    }
    const std::optional<Operation> last = lastOperation(value);
    if (last && (last->sign == "+" || last->sign == "*") && isSame(last->right, target))
        return Accumulation{assignment.whole, last->sign, last->left.text()};
    if (!last || value.size() <= target.size() + 1 || !isSame(value.part(0, target.size()), target))
        return guardedExtreme(assignment);
    const std::string_view sign = value[target.size()];
    if (sign == "-" || sign == "+")
        return Accumulation{assignment.whole, "+",
                            value.part(target.size() + (sign == "+" ? 1 : 0), value.size()).text()};
    if (sign != "*" || last->sign != "*") return std::nullopt;
    return Accumulation{assignment.whole, sign, value.part(target.size() + 1, value.size()).text()};
}

} // namespace

std::vector<Assignment> assignmentsIn(const Piece& statements) {
    std::vector<Assignment> found;
    for (std::size_t i = statements.first; i < statements.end;) {
        const Piece statement = statements.code->statementAround(i);
        if (const std::optional<Assignment> assignment = assignmentOf(statement)) found.push_back(*assignment);
        i = std::max(statement.end, i + 1);
    }
    return found;
}

std::optional<Accumulation> accumulationOf(const Assignment& assignment) {
    if (assignment.sign.empty()) return spelledOut(assignment);
    if (assignment.sign == "-")
        return Accumulation{assignment.whole, "+", "-" + (assignment.value ? asFactor(*assignment.value) : "1")};
    return Accumulation{assignment.whole, assignment.sign, assignment.value ? assignment.value->text() : "1"};
}

std::vector<Piece> loopsAround(const Piece& piece) {
    const Code& code = *piece.code;
    const Tokens& tokens = code.tokens();
    std::vector<Piece> bodies;
    for (Piece block = code.blockAround(piece.first); block.first > 0; block = code.blockAround(block.first)) {
        const std::size_t before = block.first - 1;
        if (tokens[before] == "do" ||
            (tokens[before] == ")" && tokens.isOneOf(tokens.partner(before) - 1, {"for", "while"})))
            bodies.push_back(block);
    }
    return bodies;
}

} // namespace texelscope::patching
