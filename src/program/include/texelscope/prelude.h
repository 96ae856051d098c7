#pragma once

// Comes before every .cu file. It declares what nvcc declares unasked, since posted code often lacks its includes.

#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <limits.h>
#include <new>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "../cuda_runtime.h"
#include "float_intrinsics.h"
#include "integer_intrinsics.h"
#include "kernels.h"
#include "references.h"
#include "threads.h"

typedef unsigned uint;
typedef unsigned short ushort;
