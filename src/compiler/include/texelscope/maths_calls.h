#pragma once

// The arithmetic that the emulator does for the stand-in headers.

#include "abi.h"

#pragma GCC visibility push(default)
extern "C" {

__host__ __device__ unsigned short texelscopeToHalf(double value, texelscope_rt::Rounding rounding);
__host__ __device__ float texelscopeFromHalf(unsigned short bits);
}
#pragma GCC visibility pop
