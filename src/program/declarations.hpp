#pragma once

#include "program/tokens.hpp"

namespace texelscope {

/// As much of a declaration's shape as the rewriter needs. The numbers are those of tokens.
struct Declaration {
    std::size_t first = 0;
    std::size_t headEnd = 0;               ///< the specifiers and the first name lie before this
    std::optional<std::size_t> parameters; ///< a function's opening bracket
    std::optional<std::size_t> body;       ///< its opening brace
    std::vector<std::size_t> names;        ///< of variables
    std::size_t last = 0;                  ///< their semicolon

    /// Where a word stands among the specifiers.
    [[nodiscard]] std::optional<std::size_t> find(const Tokens& tokens, std::string_view word) const;
};

/// The declaration that a specifier, such as `__device__`, is part of.
Declaration declarationAround(const Tokens& tokens, std::size_t specifier);

/// The first token of the statement or declaration that this one is in.
std::size_t statementStart(const Tokens& tokens, std::size_t index);

enum class Scope : std::uint8_t { Namespace, Class, Block, Brackets };

/// What an opening brace or bracket begins.
Scope scopeOpenedBy(const Tokens& tokens, std::size_t opener);

/// A word that takes brackets and is no declarator, such as `__attribute__`.
bool isAnnotation(const Tokens& tokens, std::size_t index);

} // namespace texelscope
