// Uses that come before queued work is sure to be done.
#include <vector>

__constant__ int addend;
__managed__ int answer;

__global__ void add(int* values) { values[threadIdx.x] += 1; }
__global__ void addConstant(int* values) { values[threadIdx.x] += addend; }
__global__ void tell() { answer = 42; }
__global__ void fetch(cudaTextureObject_t texture, int* out) {
    out[threadIdx.x] = tex1Dfetch<int>(texture, threadIdx.x);
}

int main() {
    const size_t bytes = 32 * sizeof(int), large = 1 << 20;
    std::vector<int> pageable(large);
    int *first, *second, *pinned, *managed, *pooled;
    cudaMalloc(&first, large);
    cudaMalloc(&second, bytes);
    cudaMallocHost(&pinned, bytes);
    cudaMallocManaged(&managed, bytes);
    cudaStream_t a, b, apart;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEvent_t event;
    cudaEventCreate(&event);

    cudaMemcpy(first, pageable.data(), large, cudaMemcpyHostToDevice);
    add<<<1, 32, 0, apart>>>(first);                                   // finds: missing-wait
    cudaMemcpy(pageable.data(), first, bytes, cudaMemcpyDeviceToHost); // finds: missing-wait
    cudaMemset(second, 0, bytes);
    add<<<1, 32, 0, apart>>>(second); // finds: missing-wait
    cudaDeviceSynchronize();

    cudaEventRecord(event, a);
    add<<<1, 32, 0, a>>>(first);
    cudaStreamWaitEvent(b, event);
    add<<<1, 32, 0, b>>>(first); // finds: missing-wait
    cudaMemcpyAsync(pinned, first, bytes, cudaMemcpyDeviceToHost, b);
    cudaStreamSynchronize(a);
    printf("%d\n", pinned[3]); // finds: missing-wait

    cudaMemcpyAsync(first, pinned, bytes, cudaMemcpyHostToDevice, a);
    pinned[0] = 5; // finds: missing-wait
    add<<<1, 32>>>(managed);
    fwrite(managed, sizeof(int), 1, stderr); // finds: missing-wait
    tell<<<1, 1>>>();
    printf("%d\n", answer); // finds: missing-wait

    cudaMemcpyToSymbolAsync(addend, pinned, sizeof(int), 0, cudaMemcpyHostToDevice, a);
    addConstant<<<1, 32, 0, b>>>(second); // finds: missing-wait
    cudaDeviceSynchronize();

    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    add<<<1, 32>>>(managed);
    cudaEventRecord(stop);
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop); // finds: missing-wait
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);

    int* const registered = (int*)calloc(1, bytes);
    cudaHostRegister(registered, bytes, cudaHostRegisterDefault);
    cudaMemcpyAsync(registered, second, bytes, cudaMemcpyDeviceToHost, a);
    registered[0] = 1; // finds: missing-wait

    cudaMallocAsync(&pooled, bytes, a);
    cudaMemsetAsync(pooled, 0, bytes, a);
    cudaFreeAsync(pooled, b); // finds: missing-wait

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {second, cudaCreateChannelDesc<int>(), bytes};
    const cudaTextureDesc settings = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    fetch<<<1, 32, 0, a>>>(texture, first);
    cudaMemsetAsync(second, 1, bytes, b); // finds: missing-wait
    cudaDestroyTextureObject(texture);    // finds: missing-wait
}
