// What kernels cannot spell in one way for both languages, in CUDA.
#pragma once

#define GLOBAL
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)

#define TEXTURE_2D cudaTextureObject_t
#define TEXTURE_3D cudaTextureObject_t
#define TARGET_2D float*
#define FETCH_NEAREST_2D tex2D<float>
#define FETCH_LINEAR_2D tex2D<float>
#define FETCH_LINEAR_3D tex3D<float>
#define STORE_2D(target, x, y, width, value) target[(y) * (width) + (x)] = (value)
