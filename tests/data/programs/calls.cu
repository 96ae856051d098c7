// Calls that are refused, or only just allowed. None of them starts a kernel that could fault.
#include <cstdio>
#include <cstring>

#define SAY(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())

__constant__ float table[4];
__global__ void nothing() {}
__global__ void speak(int n) {
    printf("kernel %d, thread %d, first\n", n, threadIdx.x);
    printf("kernel %d, thread %d, second\n", n, threadIdx.x);
}

void memory() {
    static float host[4096];
    float *device, *other, *pinned;
    size_t pitch;
    SAY(cudaMalloc(&device, 0));
    printf("null: %d\n", device == nullptr);
    SAY(cudaMalloc((void**)nullptr, 4));
    cudaMalloc(&device, 1024);
    cudaMalloc(&other, 1024);
    cudaMallocHost(&pinned, 1024);
    SAY(cudaMemcpy(device, host, 1025, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(host, device, 2048, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(device, pinned, 1024, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(device, host, 64, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(host, device, 64, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(device, host, 64, cudaMemcpyDeviceToDevice));
    SAY(cudaMemcpy(host, device, 64, cudaMemcpyDeviceToDevice));
    SAY(cudaMemcpy(device, other, 64, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(device, other, 64, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(device, host, 64, cudaMemcpyHostToHost));
    SAY(cudaMemcpy(device, pinned, 64, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(pinned, device, 64, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(host, host + 64, 64, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(host, host + 64, 64, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy(device, host, 64, (cudaMemcpyKind)7));
    SAY(cudaMemcpy(nullptr, host, 64, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(device, nullptr, 64, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy(host, table, 16, cudaMemcpyDeviceToHost));
    SAY(cudaMemset(host, 0, 64));
    SAY(cudaMemset(pinned, 0, 64));
    SAY(cudaMemset(device, 0, 1025));
    SAY(cudaMemset2D(device, 16, 0, 32, 2));
    SAY(cudaMemset2D(device, 512, 0, 32, 3));
    SAY(cudaMemcpy2D(device, 512, host, 32, 32, 3, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2D(device, 16, host, 32, 32, 2, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2D(device, 16, host, 32, 32, 1, cudaMemcpyHostToDevice));
    SAY(cudaMemcpyToSymbol(table, host, 16));
    SAY(cudaMemcpyToSymbol(table, host, 20));
    SAY(cudaMemcpyToSymbol(table, host, 8, 12));
    SAY(cudaMemcpyToSymbol("table", host, 16));
    SAY(cudaMemcpyToSymbol(&table, host, 16));
    SAY(cudaMemcpyToSymbol(device, host, 16));
    SAY(cudaMemcpyToSymbol(table, host, 16, 0, cudaMemcpyDeviceToHost));
    SAY(cudaFree(host));
    SAY(cudaFree(device + 1));
    SAY(cudaFree(pinned));
    SAY(cudaFreeHost(device));
    SAY(cudaFreeHost(host));
    SAY(cudaFree(other));
    SAY(cudaFree(other));
    SAY(cudaMallocManaged(&other, 0));
    SAY(cudaHostGetDevicePointer(&other, host, 0));
    SAY(cudaHostUnregister(host));
    for (size_t width : {1, 512, 513, 5000}) printf("pitch %zu\n", (cudaMallocPitch(&other, &pitch, width, 2), pitch));
}

void arrays() {
    static float host[4096];
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array = nullptr, level;
    SAY(cudaMallocArray(&array, &format, 0, 4));
    SAY(cudaMallocArray(&array, &format, 8, 4, cudaArrayLayered));
    SAY(cudaMallocArray(&array, &format, 8, 4));
    SAY(cudaMemcpy2DToArray(array, 0, 0, host, 32, 36, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 0, 0, host, 64, 36, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 0, 1, host, 32, 32, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 0, 0, host, 8, 32, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 0, 0, host, 32, 6, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 2, 0, host, 32, 8, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, cudaMemcpyDeviceToHost));
    SAY(cudaMemcpy2DToArray(array, 0, 0, host, 32, 32, 4, cudaMemcpyDeviceToDevice));
    SAY(cudaMemcpy2DToArray(nullptr, 0, 0, host, 32, 32, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpy2DFromArray(host, 32, array, 0, 0, 32, 4, cudaMemcpyHostToDevice));
    SAY(cudaMemcpyToArray(array, 0, 0, host, 132, cudaMemcpyHostToDevice));
    SAY(cudaMemcpyToArray(array, 8, 1, host, 64, cudaMemcpyHostToDevice));
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(8, 4, 1);
    copy.kind = cudaMemcpyHostToDevice;
    SAY(cudaMemcpy3D(&copy));
    copy.srcPtr = make_cudaPitchedPtr(host, 32, 8, 4);
    copy.dstArray = array;
    SAY(cudaMemcpy3D(&copy));
    copy.dstPtr = copy.srcPtr;
    SAY(cudaMemcpy3D(&copy));
    cudaMipmappedArray_t mipmap;
    SAY(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(8, 4, 0), 9));
    SAY(cudaGetMipmappedArrayLevel(&level, mipmap, 3));
    SAY(cudaGetMipmappedArrayLevel(&level, mipmap, 4));
    SAY(cudaFreeArray(nullptr));
}

void textures() {
    static float host[4096];
    float* device;
    cudaMalloc(&device, 1024);
    cudaResourceDesc resource = {};
    cudaTextureDesc settings = {};
    cudaTextureObject_t texture = 77;
    cudaSurfaceObject_t surface;
    SAY(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    printf("handle after a failure: %llu\n", texture);
    SAY(cudaCreateSurfaceObject(&surface, &resource));
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
    resource.res.linear.sizeInBytes = 1024;
    SAY(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    resource.res.linear.devPtr = (void*)(((size_t)host + 511) / 512 * 512);
    SAY(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    resource.res.linear.devPtr = device;
    SAY(cudaCreateTextureObject(&texture, &resource, nullptr, nullptr));
    SAY(cudaCreateSurfaceObject(&surface, &resource));
    settings.addressMode[0] = (cudaTextureAddressMode)9;
    SAY(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    settings.addressMode[0] = cudaAddressModeClamp;
    SAY(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    SAY(cudaDestroyTextureObject(texture));
    SAY(cudaDestroyTextureObject(texture));
    SAY(cudaDestroyTextureObject(0));
    SAY(cudaDestroySurfaceObject(0));
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D.width = 16;
    resource.res.pitch2D.height = 64;
    resource.res.pitch2D.pitchInBytes = 64;
    SAY(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
    resource.res.pitch2D.height = 0;
    SAY(cudaCreateTextureObject(&texture, &resource, &settings, nullptr));
}

void launches() {
    SAY((nothing<<<0, 1>>>(), cudaPeekAtLastError()));
    SAY((nothing<<<1, dim3(1, 1, 65)>>>(), cudaPeekAtLastError()));
    SAY((nothing<<<1, 1, 49152>>>(), cudaPeekAtLastError()));
    SAY((nothing<<<1, 1, 49153>>>(), cudaPeekAtLastError()));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 300000));
    SAY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
    SAY((nothing<<<1, 1, 100000>>>(), cudaPeekAtLastError()));
    cudaEvent_t start, stop, untimed;
    float milliseconds;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    SAY(cudaEventElapsedTime(&milliseconds, start, stop));
    cudaEventRecord(start);
    cudaEventRecord(untimed);
    cudaDeviceSynchronize();
    SAY(cudaEventElapsedTime(&milliseconds, start, untimed));
    SAY(cudaEventRecord(nullptr));
    SAY(cudaStreamDestroy(nullptr));
    speak<<<1, 2>>>(1);
    printf("host, before the wait\n");
    cudaDeviceSynchronize();
    printf("host, after it\n");
    speak<<<1, 1>>>(2);
}

int main() {
    memory();
    arrays();
    textures();
    launches();
}
