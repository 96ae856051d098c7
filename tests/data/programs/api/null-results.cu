// Null pointers where a call would write its result.
#include "statuses.h"

#include <cstring>

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    size_t size;
    void *pointer, *pinned, *managed;
    int number;
    cudaMallocHost(&pinned, 64), cudaMallocManaged(&managed, 64);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaTextureDesc settings = {};
    cudaMallocArray(&resource.res.array.array, &format, 8, 8, cudaArraySurfaceLoadStore);
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    cudaEvent_t event;
    cudaEventCreate(&event), cudaEventRecord(event), cudaEventSynchronize(event);
    SAY(cudaGetDeviceCount(nullptr));
    SAY(cudaGetDevice(nullptr));
    SAY(cudaGetDeviceFlags(nullptr));
    SAY(cudaGetDeviceProperties(nullptr, 0));
    SAY(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    SAY(cudaDriverGetVersion(nullptr));
    SAY(cudaRuntimeGetVersion(nullptr));
    SAY(cudaChooseDevice(&number, nullptr));
    SAY(cudaSetValidDevices(nullptr, 0));
    SAY(cudaDeviceGetLimit(nullptr, cudaLimitStackSize));
    SAY(cudaDeviceGetCacheConfig(nullptr));
    SAY(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
    SAY(cudaDeviceGetPCIBusId(nullptr, 32, 0));
    SAY(cudaMallocHost((void**)nullptr, 64));
    SAY(cudaMallocManaged((void**)nullptr, 64));
    SAY(cudaMallocPitch((void**)nullptr, &size, 64, 2));
    SAY(cudaMallocPitch(&pointer, nullptr, 64, 2));
    SAY(cudaMalloc3D(nullptr, make_cudaExtent(8, 8, 8)));
    SAY(cudaMemGetInfo(&size, nullptr));
    SAY(cudaMemGetInfo(nullptr, &size));
    SAY(cudaMemGetInfo(nullptr, nullptr));
    SAY(cudaHostGetDevicePointer((void**)nullptr, pinned, 0));
    SAY(cudaHostGetFlags(nullptr, pinned));
    SAY(cudaPointerGetAttributes(nullptr, pinned));
    SAY(cudaMemRangeGetAttribute(nullptr, 4, cudaMemRangeAttributeReadMostly, managed, 64));
    SAY(cudaMallocArray(nullptr, &format, 8, 8));
    SAY(cudaArrayGetInfo(nullptr, nullptr, nullptr, resource.res.array.array));
    SAY(cudaGetChannelDesc(nullptr, resource.res.array.array));
    SAY(cudaMemcpy3D(nullptr));
    SAY(cudaStreamCreate(nullptr));
    SAY(cudaStreamGetFlags(0, nullptr));
    SAY(cudaStreamGetPriority(0, nullptr));
    SAY(cudaStreamGetId(0, nullptr));
    SAY(cudaEventCreate(nullptr));
    SAY(cudaEventElapsedTime(nullptr, event, event));
    SAY(cudaCreateTextureObject(nullptr, &resource, &settings, nullptr));
    SAY(cudaCreateTextureObject(&texture, nullptr, &settings, nullptr));
    SAY(cudaCreateSurfaceObject(nullptr, &resource));
    SAY(cudaCreateSurfaceObject(&texture, nullptr));
    SAY(cudaGetTextureObjectTextureDesc(nullptr, texture));
    SAY(cudaGetTextureObjectResourceDesc(nullptr, texture));
    SAY(cudaLaunchHostFunc(0, nullptr, nullptr));
}
