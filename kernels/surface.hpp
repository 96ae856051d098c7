#pragma once

#include "scenario/tables/function.hpp"

#include <cuda_runtime_api.h>

namespace texelscope::kernels {

/// All of a surface call but its place and its value. The caller answers for no access being misaligned or trapping.
struct SurfaceCall {
    cudaSurfaceObject_t surface = 0;
    Function like = Function::Surf1Dread; ///< the read with the same arguments
    unsigned width = 0;                   ///< in bytes; 0 where the fetch function is no surface's
    cudaSurfaceBoundaryMode mode = cudaBoundaryModeZero;
};

/// In a list, write i takes entry i of each axis. Otherwise every combination is written, x fastest.
struct SurfaceWrites {
    SurfaceCall call;
    const int* axes[3];
    unsigned lengths[3];
    bool list;
    unsigned count;
    const unsigned char* values; ///< taken in turn, starting over at the end
    unsigned valueCount;
};

/// With `inOrder`, one thread makes every write, so that the last of those that overlap wins.
cudaError_t launchSurfaceWrites(const SurfaceWrites& writes, bool inOrder);

} // namespace texelscope::kernels
