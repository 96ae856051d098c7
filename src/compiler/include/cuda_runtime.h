#pragma once

// Portable code tests CUDA's include guards for what has been declared.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__
#define __CHANNEL_DESCRIPTOR_H__
#define __DEVICE_TYPES_H__
#define __DRIVER_FUNCTIONS_H__
#define __DRIVER_TYPES_H__
#define __HOST_DEFINES_H__
#define __SURFACE_TYPES_H__
#define __TEXTURE_TYPES_H__
#define __VECTOR_FUNCTIONS_H__
#define __VECTOR_TYPES_H__

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION
#define CUDART_CB
#define CUDARTAPI
#define CUDARTAPI_CDECL

#include "texelscope/calls.h"
#include "texelscope/specifiers.h"

#include <limits.h>

#ifdef __cplusplus
// C++ programs often include a C library's header, and so this one, inside extern "C".
extern "C++" {
#include "texelscope/wrappers.h"
}
#endif
