#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

struct Token {
    enum class Kind : std::uint8_t { Word, Number, Quoted, Sign };

    Kind kind = Kind::Sign;
    std::string_view text; ///< part of the source. Signs are single characters, but for :: and ->
};

/// The one that starts the text, which must not be empty.
Token firstToken(std::string_view text);

/// Source as words and signs, less its directives.
class Tokens {
public:
    /// `source` must outlive this.
    explicit Tokens(std::string_view source);

    [[nodiscard]] std::size_t size() const { return tokens_.size(); }
    /// Empty outside the list, so that looking before the first or after the last needs no check.
    [[nodiscard]] std::string_view operator[](std::size_t index) const {
        return index < size() ? tokens_[index].text : "";
    }
    [[nodiscard]] bool is(std::size_t index, Token::Kind kind) const {
        return index < size() && tokens_[index].kind == kind;
    }
    [[nodiscard]] bool isOneOf(std::size_t index, std::initializer_list<std::string_view> texts) const;

    /// The other one of a pair of (), [] or {}. Any other token, and a bracket that has no partner, gives itself.
    [[nodiscard]] std::size_t partner(std::size_t index) const { return index < size() ? partners_[index] : index; }
    /// The same for < and >, which pair only within one statement.
    [[nodiscard]] std::size_t anglePartner(std::size_t index) const;

private:
    void pairBrackets();

    std::vector<Token> tokens_;
    std::vector<std::size_t> partners_;
};

} // namespace texelscope
