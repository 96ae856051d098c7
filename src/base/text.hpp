#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace texelscope {

std::string lowerCase(std::string_view text);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// With a first capital, unless the first word is an identifier, such as x or tex1D.
std::string capitalized(std::string_view text);

/// The whole of `text` as a number, whatever the locale. Takes nan and inf.
std::optional<double> parseNumber(std::string_view text);

/// The candidate with the smallest edit distance, ignoring case.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

/// One line that is safe for a terminal: control characters become spaces.
std::string printable(std::string_view text);

/// Likewise for several lines, whose tabs and endings stay.
std::string printableLines(std::string_view text);

/// "1 texel", "3 texels".
std::string counted(std::size_t count, std::string_view noun);
inline std::string bytesText(std::size_t bytes) { return counted(bytes, "byte"); }

} // namespace texelscope
