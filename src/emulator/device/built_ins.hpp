#pragma once

#include <texelscope/types.h>

// The built-in variables, under the names that kernels.h gives them.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
extern __attribute__((visibility("default"))) __thread uint3 texelscope_threadIdx, texelscope_blockIdx,
    texelscope_blockDim, texelscope_gridDim;
}
// NOLINTEND(readability-identifier-naming)
