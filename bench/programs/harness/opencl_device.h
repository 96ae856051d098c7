// CUDA's words, and those of cuda_device.h, in OpenCL C.
#pragma once

#define __global__ __kernel
#define __device__ static
#define __shared__ __local
#define __constant__ __constant
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)

// As wide as OpenCL's own indices, since PoCL makes slower loops of narrowed ones.
typedef struct {
    size_t x, y;
} Index;
#define threadIdx ((Index){get_local_id(0), get_local_id(1)})
#define blockIdx ((Index){get_group_id(0), get_group_id(1)})
#define blockDim ((Index){get_local_size(0), get_local_size(1)})
#define gridDim ((Index){get_num_groups(0), get_num_groups(1)})

#define atomicAdd atomic_add
#define fabsf fabs
#define fmaxf fmax
#define fminf fmin
#define rsqrtf rsqrt
#define sqrtf sqrt

#define GLOBAL __global
#define GLOBAL_X get_global_id(0)
#define GLOBAL_Y get_global_id(1)

__constant sampler_t nearestSampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
__constant sampler_t linearSampler = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

#define TEXTURE_2D __read_only image2d_t
#define TEXTURE_3D __read_only image3d_t
#define TARGET_2D __write_only image2d_t
#define FETCH_NEAREST_2D(texture, u, v) read_imagef(texture, nearestSampler, (float2)(u, v)).x
#define FETCH_LINEAR_2D(texture, u, v) read_imagef(texture, linearSampler, (float2)(u, v)).x
#define FETCH_LINEAR_3D(texture, u, v, w) read_imagef(texture, linearSampler, (float4)(u, v, w, 0)).x
#define STORE_2D(target, x, y, width, value) write_imagef(target, (int2)(x, y), (float4)(value))
