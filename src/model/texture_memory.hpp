#pragma once

#include "scenario/plan.hpp"

namespace texelscope {

/// The texels after the upload, every level in turn with no row padding. Texels that no copy filled hold 0.
Buffer textureMemory(const Scenario& scenario);

/// The last copy that wrote this texel of level 0, or nothing.
std::optional<std::size_t> copyThatFilled(const Plan& plan, const Extent& texel);

} // namespace texelscope
