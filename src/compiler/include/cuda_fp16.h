#pragma once

// Numbers of 16 bits. C has only their raw forms.

#include "cuda_runtime.h"

// Other headers test these for whether the types are declared.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

typedef struct __align__(2) __half_raw {
    unsigned short x;
} __half_raw;
typedef struct __align__(4) __half2_raw {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
#include "texelscope/half_functions.h"

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
typedef __half nv_half;
typedef __half2 nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7FFF)
#endif
