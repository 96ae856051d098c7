#pragma once

#include <texelscope/types.h>

// The built-in variables, under the names that kernels.h gives them.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
extern __attribute__((visibility("default"))) __thread uint3 texelscope_threadIdx, texelscope_blockIdx,
    texelscope_blockDim, texelscope_gridDim;
/// Where the running worker's dynamic shared memory starts.
extern __attribute__((visibility("default"))) __thread void* texelscope_sharedMemory;
}
// NOLINTEND(readability-identifier-naming)
