#pragma once

#include "scenario/plan.hpp"

namespace texelscope {

/// The texels after the upload, every level in turn with no row padding. Texels that no copy filled hold 0.
Buffer textureMemory(const Scenario& scenario);

} // namespace texelscope
