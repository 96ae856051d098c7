#pragma once

#include "engine/engine.hpp"
#include "formats/scenario_reader.hpp"

#include <nlohmann/json.hpp>

namespace texelscope {

using Json = nlohmann::ordered_json;

Json findingsJson(const Findings& findings, const SourceLines& lines);
Json evaluationJson(const std::string& file, const Evaluation& evaluation, const SourceLines& lines);

/// One line, whatever bytes the strings hold.
void printJson(const Json& json);

/// As a compiler would: "file:line: severity: message [id]".
std::string findingsText(const std::string& file, const Findings& findings, const SourceLines& lines);
std::string evaluationText(const std::string& file, const Evaluation& evaluation, const SourceLines& lines);

} // namespace texelscope
