#pragma once

#include "scenario/scenario.hpp"

#include <functional>

namespace texelscope {

/// A scenario, and the folder that its data files are named from.
struct PlacedScenario {
    const Scenario* scenario;
    std::filesystem::path folder;
};

/// Changes the keys in which `after` differs from `before`, in text that holds `before` under `prefix`, such as
/// "step.edit." or "". `read` gives the scenario of such a text. Gives nothing unless the result reads as `after`.
std::optional<std::string> patchedScenario(std::string text, std::string_view prefix, const PlacedScenario& before,
                                           const PlacedScenario& after,
                                           const std::function<Scenario(const std::string&)>& read);

} // namespace texelscope
