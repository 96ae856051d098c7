#include "program/declarations.hpp"

#include <algorithm>

namespace texelscope {

namespace {

/// No real declaration's head is longer, and bounding the searches keeps a hostile file quick.
constexpr std::size_t longestHead = 1024;

std::size_t endOfHead(const Tokens& tokens, std::size_t index) {
    for (const std::size_t end = std::min(tokens.size(), index + longestHead); index < end; ++index) {
        if (isAnnotation(tokens, index)) index = std::max(index, tokens.partner(index + 1));
        else if (tokens[index] == "[" && tokens[index + 1] == "[") index = tokens.partner(index);
        else if (tokens[index] == "<") index = tokens.anglePartner(index);
        else if (tokens.isOneOf(index, {"(", "[", "{", "}", ")", "=", ";", ",", "operator"})) break;
    }
    return index;
}

std::optional<std::size_t> parametersAt(const Tokens& tokens, std::size_t headEnd) {
    if (tokens[headEnd] == "operator") {
        constexpr std::size_t longestName = 32;
        for (std::size_t i = headEnd + 2; i < headEnd + longestName; ++i) {
            if (tokens[i] == "(") return i;
        }
    }
    const bool isVariable = tokens.isOneOf(headEnd + 1, {"*", "&", "-"}) || tokens.is(headEnd + 1, Token::Kind::Number);
    return tokens[headEnd] == "(" && !isVariable ? std::optional(headEnd) : std::nullopt;
}

std::optional<std::size_t> bodyAfter(const Tokens& tokens, std::size_t parameters) {
    bool initializesMembers = false;
    std::size_t i = parameters;
    for (std::size_t steps = 0; steps < longestHead && i < tokens.size() && !tokens.isOneOf(i, {";", "=", "}"});
         ++steps) {
        initializesMembers = initializesMembers || tokens[i] == ":";
        const bool isMembersValue = initializesMembers && !tokens.isOneOf(i - 1, {")", "}", "."});
        if (tokens[i] == "{" && !isMembersValue) return tokens.partner(i) > i ? std::optional(i) : std::nullopt;
        i = std::max(i, tokens.partner(i)) + 1;
    }
    return std::nullopt;
}

/// A declarator's name is its last word outside brackets, or the one in `(*name)`.
void findNames(const Tokens& tokens, std::size_t specifier, Declaration& declaration) {
    std::optional<std::size_t> name;
    bool inValue = false;
    std::size_t i = specifier + 1;
    for (std::size_t steps = 0; steps < 16 * longestHead && i < tokens.size() && !tokens.isOneOf(i, {"}", ")"});
         ++i, ++steps) {
        if (tokens.isOneOf(i, {",", ";"})) {
            if (name) declaration.names.push_back(*name);
            name.reset();
            inValue = false;
            if (tokens[i] == ",") continue;
            declaration.last = i;
            return;
        }
        inValue = inValue || tokens[i] == "=";
        const bool wrapsName = tokens[i] == "(" && tokens.isOneOf(i + 1, {"*", "&"});
        if (!inValue && wrapsName) name = i + 2;
        if (isAnnotation(tokens, i)) ++i;
        else if (!inValue && tokens.is(i, Token::Kind::Word) &&
                 !tokens.isOneOf(i - 1, {"struct", "class", "union", "enum"}) &&
                 !tokens.isOneOf(i, {"struct", "class", "union", "enum"}))
            name = i;
        i = std::max({i, tokens.partner(i), tokens.anglePartner(i)});
    }
    declaration.names.clear();
}

} // namespace

std::optional<std::size_t> Declaration::find(const Tokens& tokens, std::string_view word) const {
    for (std::size_t i = first; i < headEnd; ++i) {
        if (tokens[i] == word) return i;
    }
    return std::nullopt;
}

bool isAnnotation(const Tokens& tokens, std::size_t index) {
    return tokens[index + 1] == "(" &&
           tokens.isOneOf(index, {"__attribute__", "alignas", "decltype", "__launch_bounds__", "typeof"});
}

std::size_t statementStart(const Tokens& tokens, std::size_t index) {
    for (std::size_t steps = 0; index > 0 && steps < longestHead; ++steps) {
        if (tokens.isOneOf(index - 1, {";", "{", "}", "("})) break;
        index = std::min(index - 1, tokens.partner(index - 1));
    }
    return index;
}

Scope scopeOpenedBy(const Tokens& tokens, std::size_t opener) {
    if (tokens[opener] != "{") return Scope::Brackets;
    const std::size_t first = statementStart(tokens, opener);
    if (tokens[first] == "extern" && first + 2 == opener) return Scope::Namespace;
    Scope scope = Scope::Block;
    for (std::size_t i = first; i < opener; ++i) {
        if (tokens[i] == "namespace") return Scope::Namespace;
        if (tokens.isOneOf(i, {"struct", "class", "union"})) scope = Scope::Class;
        if (tokens.isOneOf(i, {"(", "="})) return Scope::Block;
        i = std::max({i, isAnnotation(tokens, i) ? tokens.partner(i + 1) : i, tokens.anglePartner(i)});
    }
    return scope;
}

Declaration declarationAround(const Tokens& tokens, std::size_t specifier) {
    Declaration declaration{statementStart(tokens, specifier), endOfHead(tokens, specifier)};
    declaration.parameters = parametersAt(tokens, declaration.headEnd);
    if (declaration.parameters) declaration.body = bodyAfter(tokens, *declaration.parameters);
    else findNames(tokens, specifier, declaration);
    return declaration;
}

} // namespace texelscope
