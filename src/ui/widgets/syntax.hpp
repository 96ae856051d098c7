#pragma once

#include "ui/widgets/theme.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

namespace texelscope {

enum class CodeRole : std::uint8_t { Plain, Keyword, Cuda, Literal, Comment, Directive };

/// Part of a line, by its place in the whole text.
struct ColouredRun {
    std::size_t offset = 0;
    std::size_t length = 0;
    CodeRole role = CodeRole::Plain;
};

/// For each line of CUDA source, runs that together cover it.
std::vector<std::vector<ColouredRun>> colourLines(std::string_view code);

ImVec4 colourOf(CodeRole role);

/// Draws one line's runs of `code` in the current font, and returns where the line ends.
ImVec2 drawRuns(ImDrawList& draw, ImVec2 pen, std::string_view code, const std::vector<ColouredRun>& runs);

/// Code in colour, as an item for each line.
void codeText(std::string_view code);

} // namespace texelscope
