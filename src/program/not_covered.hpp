#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace texelscope {

/// What a header belongs to, such as "Thrust", if that is not covered.
std::optional<std::string> uncoveredByHeader(std::string_view header);

/// The same for a name that the compiler does not know.
std::optional<std::string> uncoveredByName(std::string_view name);

} // namespace texelscope
