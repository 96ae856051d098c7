#pragma once

#include "program/sources.hpp"

namespace texelscope {

/// A mistake shows where a value is used, but is made where it is set. This points to such lines, where the source has
/// them close above.
void addRelatedLines(const Sources& sources, Finding& finding);

} // namespace texelscope
