// Kernels whose result depends on the order of a warp's lanes, or on what lies beside a thread's own variables.
#include <initializer_list>

__global__ void readsOwnSum(float* out, int) {
    __shared__ float sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    if (threadIdx.x >= 16) return;
    atomicAdd(&sum, 1.0f);
    __syncwarp(0xFFFF);
    out[threadIdx.x] = *(volatile float*)&sum;
}

__global__ void countsAfterMeeting(float* out, int) {
    if (threadIdx.x < 4) __syncwarp(0xF);
    out[threadIdx.x] = atomicAdd(&out[32], 1.0f);
}

__global__ void losesUpdate(float* out, int) {
    __shared__ volatile int count;
    if (threadIdx.x == 0) count = 0;
    __syncthreads();
    count = count + 1;
    __syncthreads();
    out[threadIdx.x] = count;
}

__global__ void takesBothSides(float* out, int) {
    __shared__ volatile int marks[32];
    marks[threadIdx.x] = 0;
    __syncthreads();
    if (threadIdx.x < 8) marks[threadIdx.x] = 1;
    else out[threadIdx.x] = marks[threadIdx.x - 8];
}

__global__ void skipsTurns(float* out, int turns) {
    __shared__ volatile int mark;
    if (threadIdx.x == 0) mark = 0;
    __syncthreads();
    for (int turn = 0; turn < turns; ++turn) {
        if (turn == 1) out[threadIdx.x] = mark;
        if (turn == 0 && threadIdx.x == 0) mark = 1;
    }
}

__device__ __noinline__ void fill(int* values, int count) {
    for (int i = 0; i < count; ++i) values[i] = threadIdx.x;
}

__global__ void overrunsInCall(float* out, int count) {
    int own[4];
    fill(own, count);
    out[threadIdx.x] = own[0];
}

__global__ void overrunsEither(float* out, int count) {
    int odd[4] = {}, even[4] = {};
    int* const own = threadIdx.x % 2 != 0 ? odd : even;
    for (int i = 0; i < count; ++i) own[i] = threadIdx.x;
    out[threadIdx.x] = own[0];
}

int main() {
    float* out;
    cudaMallocManaged(&out, 33 * sizeof(float));
    for (auto kernel :
         {readsOwnSum, countsAfterMeeting, losesUpdate, takesBothSides, skipsTurns, overrunsInCall, overrunsEither}) {
        cudaMemset(out, 0, 33 * sizeof(float));
        kernel<<<1, 32>>>(out, 5);
        cudaDeviceSynchronize();
        for (int i = 0; i < 32; ++i) printf("%g%c", out[i], i < 31 ? ' ' : '\n');
    }
}
