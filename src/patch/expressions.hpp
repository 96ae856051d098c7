#pragma once

#include "patch/code.hpp"

#include <set>

namespace texelscope::patching {

struct Operation {
    Piece left;
    std::string_view sign;
    Piece right;

    [[nodiscard]] bool isSum() const { return sign == "+" || sign == "-"; }
};

/// The sum, difference, product or quotient that is done last, if that is what the expression is.
std::optional<Operation> lastOperation(const Piece& expression);

Piece withoutParentheses(Piece expression);
/// The variable in `(void**)&name` or `name.data()`.
Piece bareOperand(Piece expression);

// The expression's text, in parentheses if it needs them beside such a sign.
std::string asFactor(const Piece& expression);
std::string asDivisor(const Piece& expression);
std::string asTerm(const Piece& expression);

bool isHalf(const Piece& expression);
/// The expression without its factor `sizeof(...)`; empty if it has none.
std::optional<std::string> withoutSizeof(const Piece& expression);

/// What a variable was last given, in its function or at the top of the file. `dim3 grid(2, 3)` gives `grid(2, 3)`.
std::optional<Piece> definitionOf(const Piece& name);

/// The expression, and then the definitions that it goes back to for as long as it is a bare name.
std::vector<Piece> withDefinitions(const Piece& expression);

/// The variables that a piece depends on, each with its definition.
std::map<std::string, Piece> variablesOf(const Piece& piece);

/// The variables and macros that a size is worked out from: `w` and `h` for `bytes`, if that is `w * h * sizeof(int)`.
std::set<std::string> sizeNamesOf(const Piece& size);

/// The type of the elements behind a pointer or in an array, as it is spelled.
std::optional<std::string> elementTypeOf(const Piece& pointer);

/// The call before `use`, in its function or else its file, that allocates this pointer or array.
std::optional<CallSyntax> allocationOf(const Piece& use);

struct LaunchSyntax {
    Piece name;
    std::vector<Piece> configuration; ///< the grid, the block, and any more
    std::vector<Piece> arguments;

    /// One, two or three, each as it is worked out.
    [[nodiscard]] std::vector<Piece> gridSides() const;
};

std::optional<LaunchSyntax> launchIn(const Piece& statement);

} // namespace texelscope::patching
