#pragma once

#include "cli/finding_report.hpp"
#include "engine/engine.hpp"
#include "formats/scenarios/scenario_reader.hpp"

namespace texelscope {

/// One that is not finite is "nan", "inf" or "-inf".
Json numberJson(double value);

Json evaluationJson(const std::string& file, const Evaluation& evaluation, const SourceLines& lines);

/// One line, whatever bytes the strings hold.
void printJson(const Json& json);

std::string evaluationText(const std::string& file, const Evaluation& evaluation, const SourceLines& lines);

} // namespace texelscope
