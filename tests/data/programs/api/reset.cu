// What cudaDeviceReset ends, and what it puts back.
#include "statuses.h"

#include <cstring>

__device__ int counter = 5;
__constant__ int table[2] = {1, 2};
__global__ void count() { ++counter; }
__global__ void speak() { printf("from a kernel\n"); }
alignas(4096) char host[4096];

void show(const char* when) {
    unsigned flags;
    size_t stack, fifo, heap;
    cudaFuncCache cache;
    int counted, second;
    cudaStreamAttrValue policy;
    cudaGetDeviceFlags(&flags), cudaDeviceGetCacheConfig(&cache);
    cudaDeviceGetLimit(&stack, cudaLimitStackSize), cudaDeviceGetLimit(&fifo, cudaLimitPrintfFifoSize),
        cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
    cudaMemcpyFromSymbol(&counted, counter, 4), cudaMemcpyFromSymbol(&second, table, 4, 4);
    cudaStreamGetAttribute(0, cudaStreamAttributeSynchronizationPolicy, &policy);
    printf("%s: flags %u, cache %d, limits %zu %zu %zu, variables %d %d, policy %d\n", when, flags, cache, stack, fifo,
           heap, counted, second, policy.syncPolicy);
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    show("at first");
    cudaSetDeviceFlags(cudaDeviceScheduleYield), cudaDeviceSetCacheConfig(cudaFuncCachePreferL1);
    cudaDeviceSetLimit(cudaLimitStackSize, 2048), cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 16 << 20),
        cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20);
    cudaStreamAttrValue policy = {};
    policy.syncPolicy = cudaSyncPolicySpin;
    cudaStreamSetAttribute(0, cudaStreamAttributeSynchronizationPolicy, &policy);
    const int nine = 9;
    cudaMemcpyToSymbol(table, &nine, 4, 4);
    count<<<1, 1>>>();
    show("changed");
    SAY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 32 << 20));
    SAY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));

    char *device, *pinned, *managed;
    cudaMalloc(&device, 8 << 20), cudaMallocHost(&pinned, 256), cudaMallocManaged(&managed, 256);
    cudaHostRegister(host, sizeof host, 0);
    cudaResourceDesc resource = {};
    cudaTextureDesc settings = {};
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&resource.res.array.array, &format, 8, 8, cudaArraySurfaceLoadStore);
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr), cudaCreateSurfaceObject(&surface, &resource);
    speak<<<1, 1>>>();
    cudaDeviceSynchronize();
    SAY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 64 << 20));
    SAY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 32 << 20));
    SAY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    speak<<<1, 1>>>();
    cudaSetDevice(7);
    printf("reset: %d\n", cudaDeviceReset());
    SAY(cudaPeekAtLastError());

    SAY(cudaFree(device));
    SAY(cudaFreeHost(pinned));
    SAY(cudaFree(managed));
    SAY(cudaHostUnregister(host));
    SAY(cudaHostRegister(host, sizeof host, 0));
    SAY(cudaGetTextureObjectTextureDesc(&settings, texture));
    SAY(cudaGetSurfaceObjectResourceDesc(&resource, surface));
    SAY(cudaDestroyTextureObject(texture));
    SAY(cudaDestroySurfaceObject(surface));
    show("after it");
    SAY(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 64 << 20));
    SAY(cudaDeviceReset());
    SAY(cudaDeviceReset());
}
