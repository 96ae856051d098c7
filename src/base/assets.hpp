#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace texelscope {

/// A file built into the program, named by its folder and file name, such as "presets/welcome.toml".
struct Asset {
    std::string_view name;
    std::string_view content;
};

std::span<const Asset> allAssets();
std::vector<Asset> assetsIn(std::string_view folder);

/// Empty where there is no such asset.
std::string_view asset(std::string_view name);

} // namespace texelscope
