#pragma once

#include "diagnose/finding.hpp"
#include "formats/scenarios/scenario_reader.hpp"

#include <nlohmann/json.hpp>

namespace texelscope {

using Json = nlohmann::ordered_json;

/// Every finding, symptoms included.
Json findingsJson(const Findings& findings, const SourceLines& lines);

/// As a compiler would: "file:line: severity: Message. [id]", and under it the symptoms and the fixes.
std::string findingsText(const std::string& file, const Findings& findings, const SourceLines& lines);

/// What `fix` left: the faults that have no fix, and the fixes that it did not take, with the reason.
std::string remainingText(const std::string& file, const Findings& findings, const SourceLines& lines);

/// How to get the page of the first finding; empty if there is none.
std::string explainHint(const Findings& findings);

} // namespace texelscope
