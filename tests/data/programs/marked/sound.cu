// What looks like a mistake and is none.
#include <cuda.h>
#include <vector>

bool failed(CUresult status) { return status != CUDA_SUCCESS; }

const int width = 30, height = 4;

struct Padded {
    char flag;
    double value;
};

__global__ void wholePitch(float* matrix) { matrix[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
__global__ void byFours(const float* matrix, size_t pitch, float* out) {
    const float4 four = ((const float4*)((const char*)matrix + threadIdx.y * pitch))[threadIdx.x];
    out[threadIdx.y * 8 + threadIdx.x] = four.x;
}
__global__ void members(Padded* all) { all[threadIdx.x].value = 1; }
__global__ void wholeStructs(Padded* to, const Padded* from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void compact(float* out, int* count) {
    if (threadIdx.x % 4 == 0) out[atomicAdd(count, 1)] = threadIdx.x;
}
__global__ void dropsUnset(int* values) {
    int value;
    if (threadIdx.x < 2) value = values[threadIdx.x];
    value = abs(min(value, 3));
    if (threadIdx.x < 2) values[threadIdx.x] = value;
}
__global__ void sameValue(int* flag) {
    __shared__ int size;
    size = blockDim.x;
    *flag = size;
}
__global__ void returnsEarly(float* out) {
    __shared__ float tile[32];
    if (threadIdx.x >= 20) return;
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = tile[19 - threadIdx.x];
}
__constant__ int onDevice = 1;
__host__ __device__ int either() {
    static int calls;
#ifdef __CUDA_ARCH__
    return onDevice + calls++;
#else
    return 1 + calls++;
#endif
}
__global__ void peeks(int* out) {
    __shared__ int most;
    if (threadIdx.x == 0) most = either();
    __syncthreads();
    if ((int)threadIdx.x > most) atomicMax(&most, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == 0) *out = most;
}
__global__ void locked(int* lock, int* total) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}
__global__ void waitsForLaterWarp(int* flag) {
    if (threadIdx.x == 0)
        while (atomicAdd(flag, 0) != 7) {
        }
    if (threadIdx.x == 40) atomicExch(flag, 7);
}

int main() {
    std::vector<float> host(width * height, 1);
    float *matrix, *flat, *out, total = 0;
    size_t pitch;
    cudaMallocPitch(&matrix, &pitch, width * sizeof(float), height);
    cudaMalloc(&flat, width * height * sizeof(float));
    cudaMalloc(&out, 32 * sizeof(float));
    cudaMemcpy2D(matrix, pitch, host.data(), width * sizeof(float), width * sizeof(float), height,
                 cudaMemcpyHostToDevice);
    byFours<<<1, dim3(8, height)>>>(matrix, pitch, out);
    wholePitch<<<height, pitch / sizeof(float)>>>(matrix);
    cudaMemset(matrix, 0, pitch * height);
    for (int row = 0; row < height; ++row) {
        cudaMemcpy((char*)matrix + row * pitch, &host[row * width], width * sizeof(float), cudaMemcpyHostToDevice);
        cudaMemcpyAsync(flat + row * width, &host[row * width], width * sizeof(float), cudaMemcpyHostToDevice);
    }

    void* optional;
    if (cudaMalloc(&optional, size_t(1) << 40) != cudaSuccess) cudaGetLastError();
    float few[width];
    cudaArray_t roomy;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&roomy, &format, sizeof few);
    cudaMemcpy2DFromArray(few, sizeof few, roomy, 0, 0, sizeof few, 1, cudaMemcpyDeviceToHost);

    Padded *first, *second;
    cudaMalloc(&first, 4 * sizeof(Padded));
    cudaMalloc(&second, 4 * sizeof(Padded));
    members<<<1, 4>>>(first);
    wholeStructs<<<1, 4>>>(second, first);

    int* numbers;
    float* kept;
    cudaMallocManaged(&numbers, 4 * sizeof(int));
    cudaMemset(numbers, 0, 4 * sizeof(int));
    cudaMalloc(&kept, 32 * sizeof(float));
    compact<<<1, 32>>>(kept, numbers);
    cudaMemcpy(host.data(), kept, 32 * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < numbers[0]; ++i) total += host[i];
    sameValue<<<2, 64>>>(numbers);
    returnsEarly<<<1, 32>>>(out);
    locked<<<4, 1>>>(numbers + 1, numbers + 2);
    waitsForLaterWarp<<<1, 64>>>(numbers + 3);
    cudaDeviceSynchronize();
    printf("%g %d %d\n", total, numbers[2], either());
    peeks<<<1, 64>>>(numbers);
    dropsUnset<<<1, 4>>>(numbers);

    // Each quarter has as many bytes as the whole has elements.
    float* quartered;
    std::vector<float> quarters(64);
    cudaMalloc(&quartered, 64 * sizeof(float));
    for (int first = 0; first < 64; first += 16) {
        cudaMemcpy(quartered + first, &quarters[first], 64, cudaMemcpyHostToDevice);
        cudaMemcpy(&quarters[first], quartered + first, 64, cudaMemcpyDeviceToHost);
    }
    // Only that much of it has values.
    cudaMalloc(&quartered, 64 * sizeof(float));
    wholePitch<<<1, 16>>>(quartered);
    cudaMemcpy(quarters.data(), quartered, 16 * sizeof(float), cudaMemcpyDeviceToHost);
    cudaDeviceReset();
    cudaFree(flat);
}
