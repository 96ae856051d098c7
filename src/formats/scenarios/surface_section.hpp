#pragma once

#include "formats/scenarios/scenario_keys.hpp"

namespace texelscope {

/// Reads the lists of [surface]. Where `infersFunction`, a section that names no function gets the array's own.
void readSurfaceSection(const ScenarioKeys& keys, Scenario& scenario, bool infersFunction);

} // namespace texelscope
