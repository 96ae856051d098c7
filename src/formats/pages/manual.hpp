#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

// The pages of docs/, which are built into the program. They use a small part of Markdown, and only that is read.

struct TextSpan {
    enum class Style : std::uint8_t { Plain, Code, Bold };

    std::string text;
    Style style = Style::Plain;
    std::string target; ///< of a link, such as "glossary.md#texel"
};
using RichText = std::vector<TextSpan>;

struct ManualBlock {
    enum class Kind : std::uint8_t { Title, Heading, Paragraph, Item, Code, Table };

    Kind kind = Kind::Paragraph;
    std::string text;                           ///< as it is written
    std::vector<std::vector<std::string>> rows; ///< of a table
};

/// Those for users, in the order of reading, by file name.
std::vector<std::string> manualPages();
/// Empty where there is no such page.
std::vector<ManualBlock> readManualPage(std::string_view name);
RichText readInline(std::string_view text);
/// What follows the # in a link to this heading.
std::string anchorOf(std::string_view heading);

} // namespace texelscope
