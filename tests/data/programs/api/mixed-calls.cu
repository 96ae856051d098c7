// The calls that take a stream, and handles and ranges of another kind than a call wants.
#include "statuses.h"

#include <cstring>

__device__ int variable[4];
alignas(4096) char host[4 * 4096];
const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();

void queuedCopies() {
    cudaStream_t stream;
    char* device;
    cudaArray_t array;
    cudaStreamCreate(&stream), cudaMalloc(&device, 256), cudaMallocArray(&array, &format, 4, 4);
#define DIRECTIONS(call) EACH(call, 0, 1, 2, 3, 4, 5)
    using Kind = cudaMemcpyKind;
    DIRECTIONS(cudaMemcpyAsync(device, host, 16, Kind(n), stream));
    DIRECTIONS(cudaMemcpyAsync(host, device, 16, Kind(n), stream));
    DIRECTIONS(cudaMemcpy2DAsync(device, 32, host, 16, 16, 2, Kind(n), stream));
    DIRECTIONS(cudaMemcpyToSymbolAsync(variable, host, 16, 0, Kind(n), stream));
    DIRECTIONS(cudaMemcpyFromSymbolAsync(device, variable, 16, 0, Kind(n), stream));
    DIRECTIONS(cudaMemcpy2DToArrayAsync(array, 0, 0, host, 16, 16, 4, Kind(n), stream));
    DIRECTIONS(cudaMemcpy2DFromArrayAsync(device, 16, array, 0, 0, 16, 4, Kind(n), stream));
    DIRECTIONS(cudaMemcpyAsync(device, host, 0, Kind(n), stream));
    EACH(cudaMemcpyAsync(device, host, n, cudaMemcpyHostToDevice, stream), 256, 257);
    EACH(cudaMemcpyToSymbol(variable, host, 0, n), 0, 16, 17);
    SAY(cudaMemcpyToSymbol(host, host, 0));
    EACH(cudaMemsetAsync(device, 0, n, stream), 0, 256, 257);
    EACH(cudaMemset2DAsync(device, n, 0, 16, 2, stream), 8, 16, 240, 241);
    EACH(cudaMemset3DAsync(make_cudaPitchedPtr(device, 16, 16, 2), 0, make_cudaExtent(16, 2, n), stream), 0, 8, 9);
    SAY(cudaMemsetAsync(nullptr, 0, 0, stream));
    SAY(cudaStreamSynchronize(stream));
}

void registeredRanges() {
    char* const registered = host + 4096;
    char* device;
    cudaMalloc(&device, 8192);
    cudaHostRegister(registered, 4096, 0);
    EACH(cudaMemcpy(device, registered, n, cudaMemcpyHostToDevice), 4096, 4097);
    EACH(cudaMemcpy(registered, device, n, cudaMemcpyDeviceToHost), 4096, 4097);
    SAY(cudaMemcpy(device, registered - 16, 32, cudaMemcpyHostToDevice));
    EACH(cudaMemset(registered, 0, n), 4096, 4097);
    cudaHostUnregister(registered);
    SAY(cudaHostRegister(registered, ~0ul, 0));
    unsigned flags = 77;
    SAY(cudaHostRegister(registered, 4096, cudaHostRegisterReadOnly));
    cudaHostGetFlags(&flags, registered);
    printf("flags %u\n", flags);
    SAY(cudaHostUnregister(registered));
}

void objects() {
    cudaResourceDesc resource = {}, told;
    cudaTextureDesc settings = {};
    cudaMipmappedArray_t mipmap;
    cudaArray_t level, again;
    cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(8, 8, 0), 2, cudaArraySurfaceLoadStore);
    cudaGetMipmappedArrayLevel(&level, mipmap, 1), cudaGetMipmappedArrayLevel(&again, mipmap, 1);
    printf("same level: %d\n", level == again);
    resource.res.array.array = level;
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr), cudaCreateSurfaceObject(&surface, &resource);
    SAY(cudaGetSurfaceObjectResourceDesc(&told, texture));
    SAY(cudaGetTextureObjectResourceDesc(&told, surface));
    SAY(cudaGetTextureObjectTextureDesc(&settings, surface));
    SAY(cudaDestroySurfaceObject(texture));
    SAY(cudaGetTextureObjectResourceDesc(&told, texture));
    SAY(cudaDestroyTextureObject(surface));
    SAY(cudaGetSurfaceObjectResourceDesc(&told, surface));
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    queuedCopies();
    registeredRanges();
    objects();
}
