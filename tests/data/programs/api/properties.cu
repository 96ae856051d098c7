// The properties and attributes that H100 and H200 machines share.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iterator>

const char* names;
void name() {
    const int length = strcspn(names, ",");
    printf("%.*s", length, names);
    names += length + strspn(names + length, ", ");
}
void show(long long value) { name(), printf(" %lld\n", value); }
template <int Count> void show(const int (&values)[Count]) {
    name();
    for (int value : values) printf(" %d", value);
    puts("");
}
template <class... Members> void showAll(const Members&... each) { (show(each), ...); }
#define SHOW(...) (names = #__VA_ARGS__, showAll(__VA_ARGS__))

int main() {
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    SHOW(card.luidDeviceNodeMask, card.sharedMemPerBlock, card.regsPerBlock, card.warpSize, card.memPitch,
         card.maxThreadsPerBlock, card.maxThreadsDim, card.maxGridSize, card.totalConstMem, card.major, card.minor,
         card.textureAlignment, card.texturePitchAlignment, card.multiProcessorCount, card.integrated,
         card.canMapHostMemory, card.maxTexture1D, card.maxTexture1DMipmap, card.maxTexture2D, card.maxTexture2DMipmap,
         card.maxTexture2DLinear, card.maxTexture2DGather, card.maxTexture3D, card.maxTexture3DAlt,
         card.maxTextureCubemap, card.maxTexture1DLayered, card.maxTexture2DLayered, card.maxTextureCubemapLayered,
         card.maxSurface1D, card.maxSurface2D, card.maxSurface3D, card.maxSurface1DLayered, card.maxSurface2DLayered,
         card.maxSurfaceCubemap, card.maxSurfaceCubemapLayered, card.surfaceAlignment, card.concurrentKernels,
         card.ECCEnabled, card.tccDriver, card.asyncEngineCount, card.unifiedAddressing,
         card.maxThreadsPerMultiProcessor, card.streamPrioritiesSupported, card.globalL1CacheSupported,
         card.localL1CacheSupported, card.sharedMemPerMultiprocessor, card.regsPerMultiprocessor, card.managedMemory,
         card.isMultiGpuBoard, card.multiGpuBoardGroupID, card.hostNativeAtomicSupported, card.concurrentManagedAccess,
         card.computePreemptionSupported, card.canUseHostPointerForRegisteredMem, card.sharedMemPerBlockOptin,
         card.pageableMemoryAccessUsesHostPageTables, card.directManagedMemAccessFromHost,
         card.maxBlocksPerMultiProcessor, card.accessPolicyMaxWindowSize, card.reservedSharedMemPerBlock,
         card.hostRegisterSupported, card.sparseCudaArraySupported, card.hostRegisterReadOnlySupported,
         card.timelineSemaphoreInteropSupported, card.memoryPoolsSupported, card.gpuDirectRDMASupported,
         card.gpuDirectRDMAFlushWritesOptions, card.gpuDirectRDMAWritesOrdering, card.deferredMappingCudaArraySupported,
         card.ipcEventSupported, card.unifiedFunctionPointers, card.deviceNumaConfig, card.deviceNumaId,
         card.mpsEnabled, card.hostNumaMultinodeIpcSupported);

    // Those of the memory and the bus, of launches that are not covered, and those that only the driver names.
    const int unlike[] = {33, 34, 36, 37, 38, 50, 88, 108, 119, 134, 139, 140, 95, 96, 120, 44, 102, 103, 107, 110};
    for (int attribute = 0; attribute <= cudaDevAttrMax; ++attribute) {
        int value = 77;
        const int status = cudaDeviceGetAttribute(&value, (cudaDeviceAttr)attribute, 0);
        printf("%d: %d %d\n", attribute, status,
               std::count(std::begin(unlike), std::end(unlike), attribute) ? 0 : value);
    }
}
