__device__ void distance(float* a, float* b, float* out) {
    const int i = threadIdx.x, j = i + offset;
    const bool hasI = !guard || i < arraySize;
    const bool written = j >= 0 && j < threads && j < arraySize;
    float sum = 0;
    if (hasI) d[i] = (a[i] - b[i]) * (a[i] - b[i]);
    if (barrierAfterFill) __syncthreads();
    if (hasI) sum = d[i];
    if (hasI && (!guard || written)) sum += d[j];
    if (barrierAfterRead) __syncthreads();
    if (hasI) d[i] = sum;
    out[i] = sqrtf(sum);
}
