#pragma once

#include "trace/trace.hpp"

namespace texelscope {

/// What the rules make of one observation, whose places must have their lines. Empty where it shows no mistake.
std::optional<Finding> judgeObservation(const Observation& observation, bool captured);

/// Of all the trace's observations, in their order. Those of one id at one place are counted as one.
Findings judgeObservations(const Trace& trace);

/// For a feature that the compiler or a run comes to.
std::string notCoveredMessage(std::string_view feature);

} // namespace texelscope
