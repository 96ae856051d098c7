#pragma once

#include "engine/engine.hpp"

namespace texelscope {

/// "GPU" or "CPU model", so that neither's value passes for the other's.
std::string_view originOf(const Evaluation& run);

/// Times that were measured for this run, as bars with the device's name; or why there are none.
void drawTimings(std::span<const Timing> timings, const Evaluation& run);

} // namespace texelscope
