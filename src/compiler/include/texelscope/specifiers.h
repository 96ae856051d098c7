#pragma once

// CUDA's specifiers, and those of the stand-in headers' own functions. Valid C.

#ifdef __CUDACC__
#ifdef __CUDA_ARCH__
// As with nvcc, only the host's side judges what the host's code calls, since a macro may differ between the two.
#define __host__ __attribute__((host, annotate("host")))
#define __device__ __attribute__((host, device))
#else
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#endif
#define TEXELSCOPE_DEVICE_ONLY __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device, annotate("managed")))
/// The compiler puts this for a __shared__ whose type has a constructor, which nvcc takes and Clang does not.
#ifdef __CUDA_ARCH__
#define TEXELSCOPE_UNBUILT_SHARED static __attribute__((annotate("shared")))
#else
#define TEXELSCOPE_UNBUILT_SHARED
#endif
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define TEXELSCOPE_DEVICE_ONLY
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __grid_constant__
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__

// The emulator takes its return address for the user's line, so the way there must be inlined.
#ifdef __cplusplus
#define TEXELSCOPE_INLINE inline __attribute__((always_inline))
#else
#define TEXELSCOPE_INLINE static __inline__ __attribute__((always_inline))
#endif
#define TEXELSCOPE_DEVICE TEXELSCOPE_DEVICE_ONLY TEXELSCOPE_INLINE
#define TEXELSCOPE_BOTH __host__ __device__ TEXELSCOPE_INLINE
