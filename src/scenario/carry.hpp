#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// `after`, whose function or units differ, with coordinates that name the same places as those of `before`.
Scenario carryCoordinates(const Scenario& before, Scenario after);

} // namespace texelscope
