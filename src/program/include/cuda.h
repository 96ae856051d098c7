#pragma once

// Many programs include this and never call the driver API, which is not covered.
#define CUDA_VERSION 13000

#include <stdint.h>
#include <stdlib.h>
