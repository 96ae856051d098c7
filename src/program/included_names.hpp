#pragma once

#include <string_view>
#include <vector>

namespace texelscope {

/// The headers that a text may include, whatever its conditions come to. Each name is a part of the text.
struct IncludedNames {
    std::vector<std::string_view> written;  ///< between the quotes or brackets of an #include, in order
    std::vector<std::string_view> inMacros; ///< what looks like a file's name in any other directive
    bool includesByMacro = false;           ///< so that one of those, from any file, may be meant
};

IncludedNames includedNamesIn(std::string_view source);

/// The words that have an ending such as .h.
std::vector<std::string_view> fileNamesIn(std::string_view text);

} // namespace texelscope
