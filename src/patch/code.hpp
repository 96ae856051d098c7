#pragma once

#include "patch/patch.hpp"
#include "program/tokens.hpp"

namespace texelscope::patching {

class Code;

/// A run of tokens in one file, such as an expression or a statement.
struct Piece {
    const Code* code = nullptr;
    std::size_t first = 0;
    std::size_t end = 0;

    [[nodiscard]] std::size_t size() const { return end - first; }
    [[nodiscard]] std::string_view operator[](std::size_t index) const;
    [[nodiscard]] Piece part(std::size_t from, std::size_t to) const { return {code, first + from, first + to}; }
    /// As it is written.
    [[nodiscard]] std::string text() const;
    /// With no spaces, for comparing.
    [[nodiscard]] std::string squeezed() const;
    [[nodiscard]] bool holds(std::string_view word) const;
    [[nodiscard]] bool contains(const Piece& other) const {
        return code == other.code && first <= other.first && other.end <= end;
    }
    [[nodiscard]] bool isName() const;

    [[nodiscard]] TextEdit replacedBy(std::string replacement) const;
    /// Each puts a new statement on a line of its own, indented as the statement that holds this piece is.
    [[nodiscard]] TextEdit precededBy(std::string_view statement) const;
    [[nodiscard]] TextEdit followedBy(std::string_view statement) const;
};

struct CallSyntax {
    Piece name;
    std::optional<Piece> templateArguments;
    std::vector<Piece> arguments;
    Piece whole;
};

/// One file as the user wrote it, less its comments, its directives and the branches of `#if` that were not compiled.
/// It knows only brackets and semicolons, so whatever is made from it must be proven by compiling.
class Code {
public:
    Code(std::string name, std::string text, const std::set<std::uint32_t>& skippedLines);
    Code(const Code&) = delete;
    Code& operator=(const Code&) = delete;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const Tokens& tokens() const { return tokens_; }
    [[nodiscard]] std::size_t offsetOf(std::size_t token) const;
    [[nodiscard]] std::uint32_t lineOf(std::size_t token) const { return lines_[token]; }

    /// Every statement that has a part on this line. It is empty for a line with no code.
    [[nodiscard]] Piece statementsAt(std::uint32_t line) const;
    /// With any `if` or `for` that governs it without braces.
    [[nodiscard]] Piece statementAround(std::size_t token) const;
    /// The innermost pair of braces, with them. Outside any, the whole file.
    [[nodiscard]] Piece blockAround(std::size_t token) const;
    /// Its `whole` ends with the body, and its arguments are the parameters' declarations.
    [[nodiscard]] std::optional<CallSyntax> functionAround(std::size_t token) const;
    /// From the start of the function, or of the file, up to the token.
    [[nodiscard]] Piece before(std::size_t token) const;
    [[nodiscard]] Piece whole() const { return {this, 0, tokens_.size()}; }

private:
    std::string name_;
    std::string text_;
    std::string plain_; ///< as long as `text_`, with spaces for what is left out
    Tokens tokens_;
    std::vector<std::uint32_t> lines_;
};

/// Cuts at the commas that no bracket holds.
std::vector<Piece> listItems(const Piece& list);

/// The call whose name is this token, if it is one.
std::optional<CallSyntax> callNamedAt(const Code& code, std::size_t token);
/// Those whose name starts with the prefix, in order.
std::vector<CallSyntax> callsIn(const Piece& piece, std::string_view prefix);

/// The value in the last `target = value` of a piece. `target` is squeezed, as in "desc.filterMode".
std::optional<Piece> lastAssignment(const Piece& piece, std::string_view target);

/// The type before the last declaration of a name, without its qualifiers, stars and brackets.
std::optional<Piece> declaredType(const Piece& piece, std::string_view name);

} // namespace texelscope::patching
