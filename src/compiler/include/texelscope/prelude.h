#pragma once

// Comes before every .cu file. It declares what nvcc declares unasked, since posted code often lacks its includes.

#include "specifiers.h"

// First, before anything includes the maths headers for the host alone.
#include "maths_library.h"

#include <ctype.h>
#include <limits.h>
#include <stdint.h>

#include "../cuda_runtime.h"
#include "device_library.h"
#include "float_intrinsics.h"
#include "integer_intrinsics.h"
#include "kernels.h"
#include "references.h"
#include "threads.h"

typedef unsigned uint;
typedef unsigned short ushort;
