#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// `after`, whose function or units differ, with coordinates that name the same places as those of `before`.
Scenario convertCoordinates(const Scenario& before, Scenario after);

/// The arguments under `after` that name the place which `point` names under `before`.
Point convertPoint(Scenario before, const Scenario& after, const Point& point);

/// Which sample of `after`, whose coordinates were converted, is nearest to this one of `before`.
std::size_t convertSample(const Scenario& before, const Scenario& after, std::size_t sample);

} // namespace texelscope
