#pragma once

#include "codegen/code_writer.hpp"

namespace texelscope {

/// A warning for the top of a program whose surface accesses might fault; nothing for any other.
void writeSurfaceWarning(const Scenario& scenario, CodeWriter& code);

/// The kernel that makes the surface writes.
void writeSurfaceKernel(const Scenario& scenario, CodeWriter& code);

/// The part of `main` that creates `surf` from `resource`, and launches that kernel if there are writes.
void writeSurfaceSetup(const Scenario& scenario, CodeWriter& code);

} // namespace texelscope
