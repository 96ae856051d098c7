#pragma once

#include <cstddef>

namespace texelscope {

/// The machine's physical memory, or its container's limit where that is lower.
std::size_t machineMemoryBytes();

} // namespace texelscope
