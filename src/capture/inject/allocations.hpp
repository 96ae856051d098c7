#pragma once

#include "resources.hpp"

namespace texelscope::inject {

/// Remembers what the log said of new memory or a new array, until it is freed.
void noteAllocation(std::uintptr_t start, Json described, std::size_t call);
void forgetAllocation(std::uintptr_t start);
void forgetAllocationsOf(CUcontext context);

/// What lies at an address, in the log's terms.
Json memoryAt(std::uintptr_t address);
Json memoryOf(CUarray array);
/// The same for any kind of array, without asking the driver.
Json notedArray(std::uintptr_t handle);

} // namespace texelscope::inject
