#include "base/installation.hpp"

#include "base/files.hpp"

namespace texelscope {

std::optional<std::filesystem::path> installedFile(std::string_view name) {
    for (const char* place : {"../lib", "../lib/texelscope", "."}) {
        const std::filesystem::path path = executablePath().parent_path() / place / name;
        if (std::filesystem::exists(path)) return std::filesystem::canonical(path);
    }
    return std::nullopt;
}

} // namespace texelscope
