#pragma once

#include <cuda_runtime_api.h>

/// The least that a kernel can do: one bilinear float4 fetch for each texel of a square surface.
void launchBareSweep(cudaTextureObject_t texture, cudaSurfaceObject_t surface, unsigned side);
