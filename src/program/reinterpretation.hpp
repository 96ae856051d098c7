#pragma once

#include "program/sources.hpp"

namespace texelscope {

/// Whether the site's line hands what it fetches to a function such as __uint_as_float, directly or through a variable.
bool isReinterpreted(const Sources& sources, const TracedSite& site);

} // namespace texelscope
