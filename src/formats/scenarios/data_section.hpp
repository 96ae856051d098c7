#pragma once

#include "formats/scenarios/scenario_keys.hpp"

namespace texelscope {

/// Reads the values, the files and the conversions of [data], once its plain keys are in `scenario`.
/// `base` is the data that the keys are edits of, or null for a whole scenario.
void readDataSection(const ScenarioKeys& keys, Scenario& scenario, const Data* base, Progress* progress);

} // namespace texelscope
