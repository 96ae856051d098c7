#pragma once

#include "scenario/plan/plan.hpp"

namespace texelscope {

/// The bytes after the upload, every level in turn with no row padding. Those that no copy filled hold 0.
Buffer storedMemory(const Scenario& scenario);

/// The same as plain texels, so with any blocks decoded.
Buffer textureMemory(const Scenario& scenario);

} // namespace texelscope
