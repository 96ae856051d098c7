// Finds the distances between neighbouring pairs of points, and does not compile. Define FLOAT_POINTERS to get past
// that, and FIXED for the whole cure.
#include <cstdio>

const int count = 10;

__global__ void distances(const float* a, const float* b, float* out) {
    __shared__ float squares[count];
    const int i = threadIdx.x;
    squares[i] = (a[i] - b[i]) * (a[i] - b[i]);
    __syncthreads();
#ifdef FIXED
    out[i] = sqrtf(squares[i] + (i + 1 < count ? squares[i + 1] : 0));
#else
    squares[i] += squares[i + 1];
    out[i] = sqrtf(squares[i]);
#endif
}

int main() {
    float a[count], b[count], result[count];
    for (int i = 0; i < count; ++i) a[i] = i, b[i] = i + 1;
#if defined(FIXED) || defined(FLOAT_POINTERS)
    float *onDeviceA, *onDeviceB, *out;
#else
    int *onDeviceA, *onDeviceB, *out;
#endif
    cudaMalloc(&onDeviceA, sizeof a);
    cudaMalloc(&onDeviceB, sizeof b);
    cudaMalloc(&out, sizeof result);
    cudaMemcpy(onDeviceA, a, sizeof a, cudaMemcpyHostToDevice);
    cudaMemcpy(onDeviceB, b, sizeof b, cudaMemcpyHostToDevice);
#ifdef FIXED
    distances<<<1, count>>>(onDeviceA, onDeviceB, out);
#else
    distances<<<1, count, sizeof a>>>(onDeviceA, onDeviceB, out);
#endif
    cudaMemcpy(result, out, sizeof result, cudaMemcpyDeviceToHost);
    for (float distance : result) printf("%.3f ", distance);
    printf("\n");
}
