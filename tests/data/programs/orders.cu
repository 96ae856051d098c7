// Sound uses of streams, fences, atomics and unset variables that look like mistakes.
#include <cstdio>
#include <vector>

const int blocks = 64, threads = 128, count = blocks * threads;

__global__ void lastBlockSums(const int* in, volatile int* parts, unsigned* ticket, int* total) {
    __shared__ int sum;
    __shared__ bool isLast;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, in[blockIdx.x * threads + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = sum;
        __threadfence();
        isLast = atomicInc(ticket, blocks) == blocks - 1;
    }
    __syncthreads();
    if (isLast && threadIdx.x < blocks) atomicAdd(total, parts[threadIdx.x]);
}

__global__ void eachThreadFences(int* values, unsigned* ticket, int* total) {
    __shared__ bool isLast;
    values[blockIdx.x * threads + threadIdx.x] += 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) isLast = atomicAdd(ticket, 1) == blocks - 1;
    __syncthreads();
    for (int i = threadIdx.x; isLast && i < count; i += threads) atomicAdd(total, __ldcg(values + i));
}

__global__ void largest(const int* in, float* most) {
    const float value = in[blockIdx.x * threads + threadIdx.x];
    int old = *(int*)most, assumed;
    do {
        assumed = old;
        old = atomicCAS((int*)most, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (old != assumed);
}

__global__ void reverseInBlock(int* values, int* isLarge) {
    int* const own = values + blockIdx.x * threads;
    const int value = own[threads - 1 - threadIdx.x];
    __syncthreads();
    own[threadIdx.x] = value + __shfl_xor_sync(~0u, value, 1);
    if (value > 5) *isLarge = 1;
}

struct Sample {
    int value, spare;
};

__global__ void copiesUnset(Sample* samples, int* out) {
    Sample sample;
    sample.value = threadIdx.x;
    samples[threadIdx.x] = sample;
    int first, firstFew[4];
    if (threadIdx.x == 0) first = 7;
    for (int i = 0; i <= threadIdx.x % 4; ++i) firstFew[i] = i;
    out[threadIdx.x] = __shfl_sync(~0u, first, 0) + firstFew[threadIdx.x % 4];
}

__global__ void everyOther(int* values, int parity) { values[2 * threadIdx.x + parity] += parity + 1; }

__global__ void allocates(int** kept, int* values) {
    values[threadIdx.x] += 1;
    if (*kept != nullptr && threadIdx.x == 0) values[0] += **kept;
    __syncthreads();
    if (threadIdx.x != 0) return;
    free(*kept);
    *kept = (int*)malloc(sizeof(int));
    **kept = 100;
    printf("allocated\n");
}

long sumOf(const int* values, int size) {
    std::vector<int> host(size);
    cudaMemcpy(host.data(), values, size * sizeof(int), cudaMemcpyDeviceToHost);
    long sum = 0;
    for (int i = 0; i < size; ++i) sum += host[i] * (i % 5 + 1L);
    return sum;
}

int main() {
    std::vector<int> host(count);
    for (int i = 0; i < count; ++i) host[i] = i % 11;
    int *values, *scratch, *pinned;
    cudaMalloc(&values, count * sizeof(int));
    cudaMalloc(&scratch, 1024 * sizeof(int));
    cudaMallocHost(&pinned, 128 * sizeof(int));
    cudaMemcpy(values, host.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(scratch, 0, 1024 * sizeof(int));

    lastBlockSums<<<blocks, threads>>>(values, scratch + 64, (unsigned*)scratch, scratch + 1);
    eachThreadFences<<<blocks, threads>>>(values, (unsigned*)scratch + 2, scratch + 3);
    reverseInBlock<<<blocks, threads>>>(values, scratch + 4);
    copiesUnset<<<1, 32>>>((Sample*)(scratch + 512), scratch + 128);
    for (int turn = 0; turn < 2; ++turn) allocates<<<1, 32>>>((int**)(scratch + 600), values);
    largest<<<blocks, threads>>>(values, (float*)scratch + 5);
    printf("%ld %ld\n", sumOf(values, count), sumOf(scratch, 160));

    cudaStream_t streams[2];
    cudaEvent_t copied[2];
    for (int i = 0; i < 2; ++i)
        cudaStreamCreateWithFlags(&streams[i], cudaStreamNonBlocking), cudaEventCreate(&copied[i]);
    cudaMemcpy(values, host.data(), 256 * sizeof(int), cudaMemcpyHostToDevice);
    for (int i = 0; i < 2; ++i) everyOther<<<1, 128, 0, streams[i]>>>(values, i);
    cudaDeviceSynchronize();
    for (int turn = 0; turn < 6; ++turn) {
        const int half = turn % 2;
        cudaEventSynchronize(copied[half]);
        for (int i = 0; i < 64; ++i) pinned[64 * half + i] = turn + i;
        cudaMemcpyAsync(values + 256 + 64 * turn, pinned + 64 * half, 64 * sizeof(int), cudaMemcpyHostToDevice,
                        streams[half]);
        cudaEventRecord(copied[half], streams[half]);
    }
    cudaStreamWaitEvent(streams[0], copied[1]);
    cudaMemcpyAsync(host.data(), values, 640 * sizeof(int), cudaMemcpyDeviceToHost, streams[0]);
    printf("%d %d %d\n", host[0], host[255], host[639]);
}
