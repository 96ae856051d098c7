#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// Why a texture scenario must not reach a GPU, which a fault can harm for later programs; empty if it may.
std::string gpuHazard(const Scenario& scenario);

} // namespace texelscope
