#pragma once

#include <algorithm>
#include <string_view>

namespace texelscope {

/// Removes the first line, and returns it without its end. A list of all that a program prints could take gigabytes.
inline std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

} // namespace texelscope
