#pragma once

#include "base/files.hpp"
#include "scenario/scenario.hpp"

#include <map>

namespace texelscope {

/// The line of each key and section, such as "texture.filterMode" and "texture".
using SourceLines = std::map<std::string, std::size_t, std::less<>>;

struct LoadedScenario {
    Scenario scenario;
    SourceLines lines;
};

/// `origin` names the text in errors, and data files are looked for beside it.
LoadedScenario readScenario(std::string text, const std::filesystem::path& origin, Progress* progress = nullptr);
LoadedScenario loadScenario(const std::filesystem::path& path, Progress* progress = nullptr);

/// Loads no data.
SourceLines sourceLines(const std::filesystem::path& path);

/// The built-in presets, by file name without its ending.
/// The size of the data files that a scenario file names, without reading them.
std::uintmax_t dataFileBytes(const std::filesystem::path& path);

std::vector<std::string> presetNames();
Scenario loadPreset(std::string_view name);

} // namespace texelscope
