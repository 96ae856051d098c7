#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// The data's pattern. A channel's values do not depend on how many channels there are.
Bytes generatePattern(const Data& data);

} // namespace texelscope
