#pragma once

#include "program/runtime/worker.hpp"

namespace texelscope::runtime {

/// Runs the grid's remaining blocks on all cores. The calling thread's worker has joined it already.
void runOnAllCores(Grid& grid);

} // namespace texelscope::runtime
