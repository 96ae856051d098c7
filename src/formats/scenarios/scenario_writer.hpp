#pragma once

#include "scenario/fields/fields.hpp"

namespace texelscope {

constexpr int formatVersion = 1;

/// The scenario as TOML that reads back equal. Data files are named relative to `folder`.
/// With a `prefix` such as "step.scenario", it is written as that table of a larger document.
std::string writeScenario(const Scenario& scenario, const std::filesystem::path& folder, std::string_view prefix = {});

/// Text that needs no other file: loaded data is written out as values.
std::string shareableText(Scenario scenario);

/// One key's value, as writeScenario gives it. Empty for a key that is left out.
std::string writtenValue(const Field& field, const Scenario& scenario, const std::filesystem::path& folder);

} // namespace texelscope
