#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// A `sample` function that does what the built-in kernel does, as a place to start.
std::string starterKernel(const Fetch& fetch);

/// The user's function and the kernel that calls it. It does not depend on the texture descriptor.
std::string ownKernelProgram(const Scenario& scenario);

/// The call of the scenario's fetch function on `tex`, with arguments named as in CUDA's reference.
std::string fetchExpression(const Fetch& fetch);

} // namespace texelscope
