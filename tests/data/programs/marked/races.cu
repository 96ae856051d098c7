// Races in any block of any launch, each with the cause that its advice must name.
#include <vector>

const int side = 256;

__global__ void countLate(const unsigned char* image, int* count) {
    if (image[blockIdx.x * blockDim.x + threadIdx.x] > 128) (*count)++; // finds: global-race
}

__global__ void fenceOnly(int* count, int step) {
    if (step != 9) return;
    *count += 1; // finds: global-race
    __threadfence();
}

__global__ void volatileCount(volatile int* count) {
    *count += 1; // finds: global-race
    __threadfence();
}

__global__ void flip(float* image) {
    const int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    image[y * side + x] = image[(side - 1 - y) * side + x]; // finds: global-race
}

__global__ void shortRows(float* image) {
    image[threadIdx.y * 5 + threadIdx.x] += 3; // finds: global-race
}

__global__ void paintOneColumn(cudaSurfaceObject_t surface) {
    surf2Dwrite(1.0f * blockIdx.x, surface, 0, threadIdx.x); // finds: global-race
}

__global__ void ticketWithoutFence(int* parts, unsigned* ticket, int* total) {
    parts[blockIdx.x] = blockIdx.x + 1;
    if (atomicInc(ticket, gridDim.x) == gridDim.x - 1)
        for (int i = 0; i < gridDim.x; ++i) *total += parts[i]; // finds: global-race
}

__global__ void shiftWhatIsFetched(cudaTextureObject_t texture, float* image) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x >= 200) image[i] = tex1Dfetch<float>(texture, i - 1) + 1; // finds: fetch-of-written
}

__global__ void twoDynamicArrays(float* out) {
    extern __shared__ float first[];
    extern __shared__ float second[];
    first[threadIdx.x] = 1;
    second[threadIdx.x] = 2;
    out[threadIdx.x] = first[threadIdx.x]; // finds: shared-arrays-overlap
}

__global__ void clearThenCount() {
    __shared__ int count;
    if (threadIdx.x == 0) count = 0;
    atomicAdd(&count, 1); // finds: shared-race
}

__global__ void startThenFindLeast() {
    __shared__ int least;
    if (threadIdx.x == 0) least = 1000;
    atomicMin(&least, threadIdx.x); // finds: shared-race
}

__global__ void lastThreadReads(int* count) {
    atomicAdd(count, 1);
    if (blockIdx.x == gridDim.x - 1) count[1] = *count; // finds: global-race
}

__global__ void volatileCountInOneWarp(volatile int* count) {
    *count += 1; // finds: global-race
}

__global__ void volatileSumAcrossWarps() {
    __shared__ volatile int sums[128];
    sums[threadIdx.x] = threadIdx.x;
    __syncthreads();
    for (int half = 64; half > 0; half /= 2)
        if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half]; // finds: shared-race
}

__global__ void ticketWithBlockFence(int* parts, unsigned* tickets, int* total) {
    parts[blockIdx.x] = 77 + blockIdx.x;
    __threadfence_block();
    if (atomicAdd(tickets, 1) == gridDim.x - 1) *total = parts[0]; // finds: global-race
}

template <class Value> Value* upload(const std::vector<Value>& values) {
    Value* memory;
    cudaMalloc(&memory, values.size() * sizeof(Value));
    cudaMemcpy(memory, values.data(), values.size() * sizeof(Value), cudaMemcpyHostToDevice);
    return memory;
}

int main() {
    std::vector<unsigned char> bytes(side * side);
    std::vector<float> rows(side * side);
    for (int i = 0; i < side * side; ++i) bytes[i] = i > 60000 ? 200 : 0, rows[i] = i / side;
    int* const numbers = upload(std::vector<int>(64));
    float* const image = upload(rows);

    countLate<<<side, side>>>(upload(bytes), numbers);
    for (int step = 0; step < 10; ++step) fenceOnly<<<2, 64>>>(numbers, step);
    volatileCount<<<2, 64>>>(numbers);
    flip<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(image);
    shortRows<<<1, dim3(6, 6)>>>(image);
    ticketWithoutFence<<<8, 1>>>(numbers + 8, upload(std::vector<unsigned>(1)), numbers);
    ticketWithBlockFence<<<8, 1>>>(numbers + 8, upload(std::vector<unsigned>(1)), numbers);
    clearThenCount<<<1, 64>>>();
    startThenFindLeast<<<1, 64>>>();
    lastThreadReads<<<8, 1>>>(numbers);
    volatileCountInOneWarp<<<1, 32>>>(numbers);
    volatileSumAcrossWarps<<<1, 128>>>();
    twoDynamicArrays<<<1, 8, 16 * sizeof(float)>>>(image);

    cudaResourceDesc resource = {};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&resource.res.array.array, &format, 8, 8, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &resource);
    paintOneColumn<<<8, 8>>>(surface);

    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {image, format, side * side * sizeof(float)};
    const cudaTextureDesc settings = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    shiftWhatIsFetched<<<side, side>>>(texture, image);
}
