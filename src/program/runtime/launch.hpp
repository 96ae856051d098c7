#pragma once

#include <cstddef>

namespace texelscope::runtime {

/// Raises the limit on dynamic shared memory. A launch cannot tell which function it runs, so this holds for all.
void allowDynamicShared(std::size_t bytes);

/// Adds what the parked workers have found so far to the trace.
void gatherInterruptedLaunch();

} // namespace texelscope::runtime
