#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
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

/// The lines that hold code, in each of the user's files. Paths are spelled as the preprocessor does.
using UserLines = std::map<std::string, std::set<std::uint32_t>>;

/// The tokens of the user's own files in a preprocessor's output, with a way to change them that keeps every line where
/// it is.
class Tokens {
public:
    /// `source` must outlive this. System headers, and those under `ownHeaders`, are passed over.
    Tokens(std::string_view source, std::string_view ownHeaders);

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

    /// These tokens as they were written, on one line.
    [[nodiscard]] std::string joined(std::size_t first, std::size_t last) const;

    void replace(std::size_t index, std::string text);
    void erase(std::size_t first, std::size_t last);
    void prepend(std::size_t index, const std::string& text);
    void append(std::size_t index, const std::string& text);
    [[nodiscard]] std::string edited() const;

    [[nodiscard]] const UserLines& userFiles() const { return userFiles_; }

private:
    struct Edit {
        std::string before;
        std::optional<std::string> instead;
        std::string after;
    };

    /// Returns whether what follows is the user's.
    bool readMarker(std::string_view line, std::string_view ownHeaders, bool wasUsers);
    void pairBrackets();

    std::string_view source_;
    std::vector<Token> tokens_;
    std::vector<std::size_t> partners_;
    std::map<std::size_t, Edit> edits_;
    UserLines userFiles_;
    std::set<std::uint32_t>* currentFile_ = nullptr;
    std::uint32_t currentLine_ = 0;
    std::set<std::string> otherFiles_;
};

} // namespace texelscope
