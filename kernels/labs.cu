#include "labs/pitched.cuh"
#include "labs/shared.cuh"
#include "labs/table.cuh"
