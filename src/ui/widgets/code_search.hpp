#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace texelscope {

struct TextRange {
    std::size_t first = 0;
    std::size_t end = 0;
    bool operator==(const TextRange&) const = default;
};

/// An editor's bar for finding text and going to a line. Its keys open it.
class CodeSearch {
public:
    struct Outcome {
        std::optional<TextRange> shown; ///< that the editor is to scroll to
        bool takesKeyboardBack = false; ///< the editor, with that range selected
    };

    void open() { toFocus_ = Box::Text; }
    /// It draws nothing while it is closed.
    Outcome draw(std::string_view code, std::size_t cursor);

    /// In order, whatever their case.
    [[nodiscard]] std::span<const TextRange> matches() const { return matches_; }
    [[nodiscard]] std::optional<TextRange> current() const {
        return matches_.empty() ? std::nullopt : std::optional(matches_[current_]);
    }

private:
    enum class Box : std::uint8_t { Text, Line };

    void findMatches(std::string_view code);
    Outcome drawTextBox(std::string_view code, std::size_t cursor);

    bool isOpen_ = false;
    std::optional<Box> toFocus_;
    std::string sought_;
    std::string line_;
    std::string searched_; ///< the code that the matches are in
    std::vector<TextRange> matches_;
    std::size_t current_ = 0;
};

} // namespace texelscope
