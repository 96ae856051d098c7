#pragma once

#include "scenario/scenario.hpp"

namespace texelscope {

/// Writes the data's pattern to the start of `bytes`. A channel's values do not depend on how many channels there are.
void writePattern(const Data& data, std::span<std::byte> bytes);

} // namespace texelscope
