#pragma once

#include <filesystem>
#include <optional>

namespace texelscope {

/// A library or a helper that is installed with this program, if it is there.
std::optional<std::filesystem::path> installedFile(std::string_view name);

} // namespace texelscope
