#pragma once

#include "scenario/scenario.hpp"

namespace texelscope::test {

/// A small scenario that is more often wrong than right: a sound or a random one, after a few slips such as people
/// make.
Scenario carelessScenario(std::uint64_t seed);

} // namespace texelscope::test
