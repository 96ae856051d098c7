#pragma once

#include <fmt/format.h>
#include <optional>
#include <string>
#include <string_view>

namespace texelscope {

/// The compiler's side and the runtime say this alike.
inline std::string notCoveredMessage(std::string_view what) {
    return fmt::format("check does not cover {}; on a machine with a GPU, `texelscope capture` records the built "
                       "program's textures",
                       what);
}

/// What a header belongs to, such as "Thrust", if that is not covered.
std::optional<std::string> uncoveredByHeader(std::string_view header);

/// The same for a name that the compiler does not know.
std::optional<std::string> uncoveredByName(std::string_view name);

} // namespace texelscope
