#pragma once

#include <cstdint>
#include <string_view>

namespace texelscope {

/// Follows lines from one version of a text to another, going by what the two have in common at their ends.
class LineShift {
public:
    LineShift(std::string_view before, std::string_view now);

    // Each gives 0 for an edited line.
    [[nodiscard]] std::uint32_t forward(std::uint32_t line) const { return moved(line, linesBefore_, linesNow_); }
    [[nodiscard]] std::uint32_t back(std::uint32_t line) const { return moved(line, linesNow_, linesBefore_); }

private:
    [[nodiscard]] std::uint32_t moved(std::uint32_t line, std::ptrdiff_t linesFrom, std::ptrdiff_t linesTo) const;

    std::ptrdiff_t linesBefore_ = 0;
    std::ptrdiff_t linesNow_ = 0;
    std::ptrdiff_t sameAtStart_ = PTRDIFF_MAX;
    std::ptrdiff_t sameAtEnd_ = 0;
};

} // namespace texelscope
