#pragma once

// Makes the C and C++ libraries' maths functions callable on both sides, as nvcc does.

// What those headers include must come first, so that it stays the host's.
#include <bits/stl_algobase.h>
#include <cstdlib>
#include <limits>
#include <type_traits>

// The C library declares these names too, and CUDA has functions of its own by them.
#define __sinf texelscope_hidden_sinf
#define __cosf texelscope_hidden_cosf
#define __tanf texelscope_hidden_tanf
#define __tanhf texelscope_hidden_tanhf
#define __sincosf texelscope_hidden_sincosf
#define __expf texelscope_hidden_expf
#define __exp10f texelscope_hidden_exp10f
#define __logf texelscope_hidden_logf
#define __log2f texelscope_hidden_log2f
#define __log10f texelscope_hidden_log10f
#define __powf texelscope_hidden_powf
#define rsqrt texelscope_hidden_rsqrt
#define rsqrtf texelscope_hidden_rsqrtf
#define sinpi texelscope_hidden_sinpi
#define sinpif texelscope_hidden_sinpif
#define cospi texelscope_hidden_cospi
#define cospif texelscope_hidden_cospif

#pragma clang force_cuda_host_device begin
#include <cmath>
#include <math.h>
#pragma clang force_cuda_host_device end

#undef __sinf
#undef __cosf
#undef __tanf
#undef __tanhf
#undef __sincosf
#undef __expf
#undef __exp10f
#undef __logf
#undef __log2f
#undef __log10f
#undef __powf
#undef rsqrt
#undef rsqrtf
#undef sinpi
#undef sinpif
#undef cospi
#undef cospif
