#pragma once

#include "diagnose/finding.hpp"

namespace texelscope {

/// As its own line, or as a related one.
bool namesLine(const Finding& finding, const SourceLine& line);

/// Whether `effect` would not have been seen without `cause`.
bool explains(const Finding& cause, const Finding& effect);

} // namespace texelscope
