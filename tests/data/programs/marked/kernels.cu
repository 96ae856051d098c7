// Mistakes in kernels that a GPU lets pass.
__constant__ float table[5] = {1};
__constant__ float neverSet;
__device__ int result;

__global__ void unguarded(float* out) {
    out[threadIdx.x] = 1; // finds: out-of-bounds
}
__global__ void pastTable(float* out) {
    out[threadIdx.x] = table[threadIdx.x]; // finds: out-of-bounds
}
__global__ void forgotten(float* out) {
    out[0] = neverSet; // finds: memory-unfilled
}
__global__ void accumulate(float* out) {
    out[threadIdx.x] += 1; // finds: memory-unfilled
}
__global__ void sum(float* out) {
    *out += threadIdx.x; // finds: global-race
}
__global__ void stale(float* out) {
    out[0] = 2; // finds: memory-freed
}
__global__ void byWidth(float* matrix) {
    matrix[threadIdx.y * 8 + threadIdx.x] = 1; // finds: pitch-ignored
}
__global__ void rightNeighbour(float* matrix, size_t pitch, float* out) {
    const float* row = (float*)((char*)matrix + threadIdx.y * pitch);
    out[threadIdx.y * 8 + threadIdx.x] = row[threadIdx.x + 1]; // finds: padding-read
}
__global__ void secondBarrierMissing(float* out) {
    __shared__ float tile[8];
    float total = 0;
    for (int round = 0; round < 2; ++round) {
        tile[threadIdx.x] = round + threadIdx.x;
        __syncthreads();
        total += tile[7 - threadIdx.x]; // finds: shared-race
    }
    out[threadIdx.x] = total;
}
__global__ void uncleared(float* out) {
    __shared__ int count;
    atomicAdd(&count, 1); // finds: shared-unwritten
}
__global__ void tooLittleShared(float* out) {
    extern __shared__ float tile[];
    tile[threadIdx.x] = 1; // finds: shared-out-of-bounds
}
__global__ void someWait(float* out) {
    if (threadIdx.x < 4) __syncthreads(); // finds: barrier-divergent
}
__global__ void someShuffle(float* out) {
    if (threadIdx.x < 4) out[threadIdx.x] = __shfl_sync(~0u, 1.0f, 0); // finds: barrier-divergent
    __syncthreads();
}
__global__ void mean(float* out, int count) {
    out[0] = 7 / count; // finds: division-by-zero
}
__global__ void showSize(size_t bytes) {
    printf("%zu\n", bytes); // finds: printf-format
}
int onHost() { return 1; }
__host__ __device__ int onBoth() {
    return onHost(); // finds: program-crashed
}
__global__ void throughBoth(float* out) { out[0] = onBoth(); }
__global__ void greet() { printf("hello\n"); }

float* allocate(int count) {
    float* memory;
    cudaMalloc(&memory, count * sizeof(float));
    return memory;
}

int main() {
    float *out = allocate(32), *matrix, *other;
    size_t pitch;
    cudaMemset(out, 0, 32 * sizeof(float));
    cudaMallocPitch(&matrix, &pitch, 8 * sizeof(float), 4);
    cudaMallocPitch(&other, &pitch, 8 * sizeof(float), 4);
    cudaMemset2D(other, pitch, 0, 8 * sizeof(float), 4);
    unguarded<<<1, 64>>>(out);
    pastTable<<<1, 6>>>(out);
    forgotten<<<1, 1>>>(out);
    accumulate<<<1, 8>>>(allocate(8));
    sum<<<2, 8>>>(out);
    byWidth<<<1, dim3(8, 4)>>>(matrix);
    rightNeighbour<<<1, dim3(8, 4)>>>(other, pitch, out);
    secondBarrierMissing<<<1, 8>>>(out);
    uncleared<<<1, 8>>>(out);
    tooLittleShared<<<1, 8, 8>>>(out);
    someWait<<<1, 8>>>(out);
    someShuffle<<<1, 8>>>(out);
    mean<<<1, 1>>>(out, 0);
    showSize<<<1, 1>>>(4);
    throughBoth<<<1, 1>>>(out);
    cudaFree(matrix);
    stale<<<1, 1>>>(matrix);
    printf("%d\n", result); // finds: device-pointer-on-host
    greet<<<1, 2000>>>();   // finds: launch-invalid
    greet<<<1, 1>>>();      // finds: printf-lost
}
