// What the calls about kernels, their variables and their heap answer.
#include <cstdio>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError()

__device__ int counter = 5;
__device__ int zeros[4];
__constant__ float weights[3] = {1, 2, 3};
__device__ const int fixed[2] = {8, 9};
__managed__ int both = 3;
int onHost;

__global__ void plain() {}
__global__ void __launch_bounds__(96) bounded() {}
__global__ void tiled(int* out) {
    __shared__ char letters[5];
    __shared__ double sums[1000];
    extern __shared__ int more[];
    letters[threadIdx.x] = 1, sums[threadIdx.x] = 2;
    __syncthreads();
    if (out) *out = letters[*out] + sums[*out] + more[*out];
}
__global__ void count() {
    static int calls = 10;
    printf("%d %d %d %d\n", ++counter, ++zeros[1], ++calls, ++both);
}
__global__ void grab(size_t bytes, int times) {
    int got = 0;
    void* blocks[16];
    for (int i = 0; i < times; ++i) got += (blocks[i] = malloc(bytes)) != nullptr;
    for (int i = 0; i < times; ++i) free(blocks[i]);
    printf("%d of %d blocks of %d KiB\n", got, times, (int)(bytes >> 10));
}
__global__ void grabNew(size_t bytes) {
    char* volatile block = new char[bytes];
    printf("new gives %d\n", block != nullptr);
    delete[] block;
}
void notKernel() {}

template <class Kernel> void describe(Kernel kernel) {
    cudaFuncAttributes a;
    cudaFuncGetAttributes(&a, kernel);
    printf("shared %zu, constant %zu, threads %d, dynamic %d, carveout %d, versions %d %d\n", a.sharedSizeBytes,
           a.constSizeBytes, a.maxThreadsPerBlock, a.maxDynamicSharedSizeBytes, a.preferredShmemCarveout, a.ptxVersion,
           a.binaryVersion);
}

void launchTiled(size_t bytes) {
    tiled<<<1, 1, bytes>>>(nullptr);
    printf("%zu dynamic bytes: %s\n", bytes, cudaGetErrorName(cudaGetLastError()));
}

void attributes() {
    const cudaFuncAttribute most = cudaFuncAttributeMaxDynamicSharedMemorySize;
    const cudaFuncAttribute carveout = cudaFuncAttributePreferredSharedMemoryCarveout;
    cudaFuncAttributes a;
    describe(plain), describe(bounded), describe(tiled);
    for (size_t bytes : {41136, 41137, 41144, 41145}) launchTiled(bytes);
    for (int bytes : {-1, 232448, 224433, 224432, 100})
        printf("%d: ", bytes), SHOW(cudaFuncSetAttribute(tiled, most, bytes));
    for (size_t bytes : {100, 101}) launchTiled(bytes);
    for (int share : {-2, -1, 101, 100, 50}) printf("%d: ", share), SHOW(cudaFuncSetAttribute(tiled, carveout, share));
    describe(tiled);
    SHOW(cudaFuncSetAttribute(tiled, (cudaFuncAttribute)3, 0));
    SHOW(cudaFuncSetAttribute(notKernel, most, 0));
    SHOW(cudaFuncGetAttributes(&a, notKernel));
    SHOW(cudaFuncGetAttributes(&a, (const void*)nullptr));
    SHOW(cudaFuncGetAttributes(nullptr, plain));
    SHOW(cudaFuncSetCacheConfig(plain, cudaFuncCachePreferL1));
    SHOW(cudaFuncSetCacheConfig(plain, (cudaFuncCache)4));
    SHOW(cudaFuncSetCacheConfig(notKernel, cudaFuncCachePreferL1));
    cudaDeviceReset();
    describe(tiled);
    for (int threads : {1, 96, 97, 256, 1024, 1025})
        for (size_t bytes : {0, 100, 20000, 41136, 50000}) {
            int blocks[2] = {-1, -1};
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, tiled, threads, bytes);
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks + 1, bounded, threads, bytes);
            printf("%d/%d%c", blocks[0], blocks[1], bytes == 50000 ? '\n' : ' ');
        }
}

void launches() {
    int* none = nullptr;
    void* arguments[] = {&none};
    const void* stored = (const void*)tiled;
    SHOW(cudaLaunchKernel(stored, 1, 1, arguments));
    SHOW(cudaLaunchKernel(stored, 1, 1, nullptr));
    SHOW(cudaLaunchKernel(plain, 1, 1, nullptr));
    SHOW(cudaLaunchKernel(notKernel, 1, 1, nullptr));
    SHOW(cudaLaunchKernel((const void*)nullptr, 1, 1, nullptr));
    void (*volatile unconfigured)() = plain;
    SHOW((unconfigured(), cudaGetLastError()));
}

void variables() {
    void* address;
    size_t bytes;
    SHOW(cudaGetSymbolAddress(&address, onHost));
    SHOW(cudaGetSymbolSize(&bytes, onHost));
    SHOW(cudaGetSymbolAddress(&address, zeros[1]));
    SHOW(cudaGetSymbolAddress(&address, both));
    printf("the same address: %d\n", address == &both);
    SHOW(cudaGetSymbolAddress(&address, counter));
    printf("the same address: %d\n", address == &counter);
    SHOW(cudaGetSymbolSize(&bytes, fixed));
    volatile int index = 1;
    printf("the host's copies: %d %g %d\n", *(volatile int*)&counter, weights[index], fixed[index]);
    count<<<1, 1>>>(), count<<<1, 1>>>();
    cudaDeviceSynchronize(), cudaDeviceReset();
    count<<<1, 1>>>();
    cudaDeviceSynchronize();
}

void heap() {
    for (size_t kibibytes : {0, 256, 3000, 5000, 9000}) grab<<<1, 1>>>(kibibytes << 10, 16);
    grabNew<<<1, 1>>>(64 << 20);
    SHOW(cudaDeviceSynchronize());
    cudaDeviceReset();
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    grab<<<1, 1>>>(25 << 20, 16);
    cudaDeviceSynchronize();
}

int main() { attributes(), launches(), variables(), heap(); }
