#pragma once

// The built-in variables, and what Clang calls for a launch.

#include "abi.h"

// The compiler makes these thread-local.
extern const __device__ uint3 threadIdx __asm__("texelscope_threadIdx");
extern const __device__ uint3 blockIdx __asm__("texelscope_blockIdx");
extern const __device__ dim3 blockDim __asm__("texelscope_blockDim");
extern const __device__ dim3 gridDim __asm__("texelscope_gridDim");
// As with nvcc, this is no constant expression. The compiler gives it its value.
extern const __device__ int warpSize __asm__("texelscope_warpSize");

extern "C" __host__ __device__ unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes = 0,
                                                                    cudaStream_t stream = nullptr);
