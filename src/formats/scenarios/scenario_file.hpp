#pragma once

#include "formats/scenarios/view.hpp"

namespace texelscope {

/// A scenario's file, as it was last read or written.
struct ScenarioFile {
    std::filesystem::path path;
    std::string text;
    Scenario scenario;
    bool operator==(const ScenarioFile&) const = default;
};

/// The text to save at `path`: that of `original` with only the changed keys touched, where there is one. Its view
/// stays unless another is given.
std::string scenarioText(const Scenario& scenario, const std::filesystem::path& path, const ScenarioFile* original,
                         const std::optional<View>& view = std::nullopt);

/// Writes a file that opens with the same settings and values, and a side file if those need one. The scenario that is
/// returned then names that file.
ScenarioFile saveScenario(const Scenario& scenario, const std::filesystem::path& path,
                          const ScenarioFile* original = nullptr, std::optional<View> view = std::nullopt);

} // namespace texelscope
