__device__ void distance(float* a, float* b, float* out) {
    const int i = threadIdx.x, j = i + offset;
    float sum = 0;
    if (!guard || (i < arraySize)) d[i] = (a[i] - b[i]) * (a[i] - b[i]);
    if (barrierAfterFill) __syncthreads();
    if (!guard || (i < arraySize)) sum = d[i];
    if (!guard || (i < arraySize && j >= 0 && j < threads && j < arraySize)) sum += d[j];
    if (barrierAfterRead) __syncthreads();
    if (!guard || (i < arraySize)) d[i] = sum;
    out[i] = sqrtf(sum);
}
