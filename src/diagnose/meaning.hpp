#pragma once

#include "diagnose/finding.hpp"

namespace texelscope {

/// Adds to a fix what it gives up of `meant`, and what else the user must do. `meant` is read as its author would read
/// it: every argument, the filter and each address mode that was chosen count, even where CUDA ignores them.
void weighAgainst(const Scenario& meant, Fix& fix);

} // namespace texelscope
