// Lets one file be a CUDA program and an OpenCL program. For OpenCL it is read twice: by the C++ compiler, which takes
// the part under HOST_CODE, and as OpenCL C when it runs, which takes the part under DEVICE_CODE.
#pragma once

#if defined(__OPENCL_VERSION__)
#define DEVICE_CODE
#include "opencl_device.h"
#elif defined(__CUDACC__)
#define DEVICE_CODE
#define HOST_CODE
#include "cuda_device.h"
#include "cuda_host.h"
#else
#define HOST_CODE
#include "opencl_host.h"
#endif

#ifdef HOST_CODE
#include "rounds.h"
#endif
