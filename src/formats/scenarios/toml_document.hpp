#pragma once

#include "formats/scenarios/scenario_reader.hpp"
#include "formats/scenarios/view.hpp"

#include "base/toml_library.hpp"

namespace texelscope {

// For readers of documents that hold scenarios, such as lessons.

/// Parses within the product's limits, and refuses a format version newer than this program's.
toml::table parseDocument(std::string text, const std::filesystem::path& origin);

/// Throws "file:line: key: problem".
[[noreturn]] void refuseAt(const std::filesystem::path& origin, const toml::node& node, std::string_view key,
                           std::string_view problem);

/// A key without its letter case, dashes and underscores, which make no difference.
std::string comparableKey(std::string_view key);

/// The value of a key in any spelling; null if there is none.
const toml::node* findKey(const toml::table& table, std::string_view key);

/// The known key that `key` spells, in any letter case. Refuses an unknown one, naming the nearest.
std::string_view knownKey(const std::filesystem::path& origin, const toml::node& node, std::string_view key,
                          std::span<const std::string_view> known);

/// Reads the table's keys over `base`, or as a whole scenario where there is none.
LoadedScenario readScenarioTable(const toml::table& table, const std::filesystem::path& origin, const Scenario* base,
                                 Progress* progress = nullptr);

/// A second scenario beside `base`: keys to change in it, or a whole one if the table has a `version`.
Scenario readVariantTable(const toml::table& table, const std::filesystem::path& origin, const Scenario& base);

View readViewTable(const toml::node& node, const std::filesystem::path& origin, const Scenario& scenario);

} // namespace texelscope
