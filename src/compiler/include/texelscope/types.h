#pragma once

// The runtime API's types and constants, with CUDA 13's numbers and layouts. Valid C.

#include "vector_types.h"

#include <stddef.h>

// With a fixed type, an enumeration can hold any number that a program casts to it or leaves in a descriptor.
#ifdef __cplusplus
#define TEXELSCOPE_ENUM(name) enum name : int
#else
#define TEXELSCOPE_ENUM(name) enum name
#endif

// Errors

TEXELSCOPE_ENUM(cudaError){
#define TEXELSCOPE_ERROR(name, number, text) name = number,
#include "errors.inc"
#undef TEXELSCOPE_ERROR
};
typedef enum cudaError cudaError_t;

// The device

#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)
#define cudaDeviceScheduleAuto 0x00
#define cudaDeviceScheduleSpin 0x01
#define cudaDeviceScheduleYield 0x02
#define cudaDeviceScheduleBlockingSync 0x04
#define cudaDeviceBlockingSync 0x04
#define cudaDeviceScheduleMask 0x07
#define cudaDeviceMapHost 0x08
#define cudaDeviceLmemResizeToMax 0x10
#define cudaDeviceSyncMemops 0x80
#define cudaDeviceMask 0xff
#define cudaInitDeviceFlagsAreValid 0x01
#define cudaPeerAccessDefault 0x00

TEXELSCOPE_ENUM(cudaDeviceAttr){
#define TEXELSCOPE_ATTRIBUTE(name, number, value) name = number,
#define TEXELSCOPE_PROPERTY(name, number, member, value) name = number,
#include "attributes.inc"
#undef TEXELSCOPE_PROPERTY
#undef TEXELSCOPE_ATTRIBUTE
    cudaDevAttrMax};
TEXELSCOPE_ENUM(cudaDeviceP2PAttr){cudaDevP2PAttrPerformanceRank = 1, cudaDevP2PAttrAccessSupported,
                                   cudaDevP2PAttrNativeAtomicSupported, cudaDevP2PAttrCudaArrayAccessSupported,
                                   cudaDevP2PAttrOnlyPartialNativeAtomicSupported};
TEXELSCOPE_ENUM(cudaComputeMode){cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited,
                                 cudaComputeModeExclusiveProcess};
TEXELSCOPE_ENUM(cudaDeviceNumaConfig){cudaDeviceNumaConfigNone, cudaDeviceNumaConfigNumaNode};
TEXELSCOPE_ENUM(cudaLimit){cudaLimitStackSize,
                           cudaLimitPrintfFifoSize,
                           cudaLimitMallocHeapSize,
                           cudaLimitDevRuntimeSyncDepth,
                           cudaLimitDevRuntimePendingLaunchCount,
                           cudaLimitMaxL2FetchGranularity,
                           cudaLimitPersistingL2CacheSize};

typedef struct CUuuid_st {
    char bytes[16];
} CUuuid, cudaUUID_t;

struct cudaDeviceProp {
    char name[256];
    cudaUUID_t uuid;
    char luid[8];
    unsigned luidDeviceNodeMask;
    size_t totalGlobalMem, sharedMemPerBlock;
    int regsPerBlock, warpSize;
    size_t memPitch;
    int maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    size_t totalConstMem;
    int major, minor;
    size_t textureAlignment, texturePitchAlignment;
    int multiProcessorCount, integrated, canMapHostMemory;
    int maxTexture1D, maxTexture1DMipmap, maxTexture2D[2], maxTexture2DMipmap[2], maxTexture2DLinear[3],
        maxTexture2DGather[2], maxTexture3D[3], maxTexture3DAlt[3], maxTextureCubemap, maxTexture1DLayered[2],
        maxTexture2DLayered[3], maxTextureCubemapLayered[2];
    int maxSurface1D, maxSurface2D[2], maxSurface3D[3], maxSurface1DLayered[2], maxSurface2DLayered[3],
        maxSurfaceCubemap, maxSurfaceCubemapLayered[2];
    size_t surfaceAlignment;
    int concurrentKernels, ECCEnabled, pciBusID, pciDeviceID, pciDomainID, tccDriver, asyncEngineCount,
        unifiedAddressing, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, maxThreadsPerMultiProcessor,
        streamPrioritiesSupported, globalL1CacheSupported, localL1CacheSupported;
    size_t sharedMemPerMultiprocessor;
    int regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID, hostNativeAtomicSupported,
        pageableMemoryAccess, concurrentManagedAccess, computePreemptionSupported, canUseHostPointerForRegisteredMem,
        cooperativeLaunch;
    size_t sharedMemPerBlockOptin;
    int pageableMemoryAccessUsesHostPageTables, directManagedMemAccessFromHost, maxBlocksPerMultiProcessor,
        accessPolicyMaxWindowSize;
    size_t reservedSharedMemPerBlock;
    int hostRegisterSupported, sparseCudaArraySupported, hostRegisterReadOnlySupported,
        timelineSemaphoreInteropSupported, memoryPoolsSupported, gpuDirectRDMASupported;
    unsigned gpuDirectRDMAFlushWritesOptions;
    int gpuDirectRDMAWritesOrdering;
    unsigned memoryPoolSupportedHandleTypes;
    int deferredMappingCudaArraySupported, ipcEventSupported, clusterLaunch, unifiedFunctionPointers, deviceNumaConfig,
        deviceNumaId, mpsEnabled, hostNumaId;
    unsigned gpuPciDeviceID, gpuPciSubsystemID;
    int hostNumaMultinodeIpcSupported;
    // CUDA 13 dropped these, which older programs print. They take part of its reserved space.
    int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode, maxTexture1DLinear,
        singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch;
    int reserved[48];
};

// Memory

#define cudaHostAllocDefault 0x00
#define cudaHostAllocPortable 0x01
#define cudaHostAllocMapped 0x02
#define cudaHostAllocWriteCombined 0x04
#define cudaHostRegisterDefault 0x00
#define cudaHostRegisterPortable 0x01
#define cudaHostRegisterMapped 0x02
#define cudaHostRegisterIoMemory 0x04
#define cudaHostRegisterReadOnly 0x08
#define cudaMemAttachGlobal 0x01
#define cudaMemAttachHost 0x02
#define cudaMemAttachSingle 0x04

TEXELSCOPE_ENUM(cudaMemoryType){cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice,
                                cudaMemoryTypeManaged};
TEXELSCOPE_ENUM(cudaMemoryAdvise){cudaMemAdviseSetReadMostly = 1,    cudaMemAdviseUnsetReadMostly,
                                  cudaMemAdviseSetPreferredLocation, cudaMemAdviseUnsetPreferredLocation,
                                  cudaMemAdviseSetAccessedBy,        cudaMemAdviseUnsetAccessedBy};
TEXELSCOPE_ENUM(cudaMemRangeAttribute){cudaMemRangeAttributeReadMostly = 1,
                                       cudaMemRangeAttributePreferredLocation,
                                       cudaMemRangeAttributeAccessedBy,
                                       cudaMemRangeAttributeLastPrefetchLocation,
                                       cudaMemRangeAttributePreferredLocationType,
                                       cudaMemRangeAttributePreferredLocationId,
                                       cudaMemRangeAttributeLastPrefetchLocationType,
                                       cudaMemRangeAttributeLastPrefetchLocationId};
TEXELSCOPE_ENUM(cudaMemLocationType){cudaMemLocationTypeInvalid,  cudaMemLocationTypeNone = cudaMemLocationTypeInvalid,
                                     cudaMemLocationTypeDevice,   cudaMemLocationTypeHost,
                                     cudaMemLocationTypeHostNuma, cudaMemLocationTypeHostNumaCurrent};

struct cudaMemLocation {
    enum cudaMemLocationType type;
    int id;
};
struct cudaPointerAttributes {
    enum cudaMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
    long reserved[8];
};

// Arrays

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08
#define cudaArrayColorAttachment 0x20
#define cudaArraySparse 0x40
#define cudaArrayDeferredMapping 0x80

typedef struct cudaArray* cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef const struct cudaMipmappedArray* cudaMipmappedArray_const_t;

TEXELSCOPE_ENUM(cudaChannelFormatKind){
    cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat,
    cudaChannelFormatKindNone,   cudaChannelFormatKindNV12,
#define TEXELSCOPE_KIND(name, x, y, z, w) name,
#include "channel_kinds.inc"
#undef TEXELSCOPE_KIND
};
struct cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
};

// Copies

TEXELSCOPE_ENUM(cudaMemcpyKind){cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost,
                                cudaMemcpyDeviceToDevice, cudaMemcpyDefault};

struct cudaExtent {
    size_t width, height, depth;
};
struct cudaPos {
    size_t x, y, z;
};
struct cudaPitchedPtr {
    void* ptr;
    size_t pitch, xsize, ysize;
};

TEXELSCOPE_BOTH struct cudaExtent make_cudaExtent(size_t across, size_t down, size_t deep) {
    const struct cudaExtent made = {across, down, deep};
    return made;
}
TEXELSCOPE_BOTH struct cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
    const struct cudaPos made = {x, y, z};
    return made;
}
TEXELSCOPE_BOTH struct cudaPitchedPtr make_cudaPitchedPtr(void* first, size_t pitchBytes, size_t xsize, size_t ysize) {
    const struct cudaPitchedPtr made = {first, pitchBytes, xsize, ysize};
    return made;
}

struct cudaMemcpy3DParms {
    cudaArray_t srcArray;
    struct cudaPos srcPos;
    struct cudaPitchedPtr srcPtr;
    cudaArray_t dstArray;
    struct cudaPos dstPos;
    struct cudaPitchedPtr dstPtr;
    struct cudaExtent extent;
    enum cudaMemcpyKind kind;
};
struct cudaMemcpy3DPeerParms {
    cudaArray_t srcArray;
    struct cudaPos srcPos;
    struct cudaPitchedPtr srcPtr;
    int srcDevice;
    cudaArray_t dstArray;
    struct cudaPos dstPos;
    struct cudaPitchedPtr dstPtr;
    int dstDevice;
    struct cudaExtent extent;
};

// Textures and surfaces

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaTextureTypeCubemapLayered 0xFC
#define cudaSurfaceType1D cudaTextureType1D
#define cudaSurfaceType2D cudaTextureType2D
#define cudaSurfaceType3D cudaTextureType3D
#define cudaSurfaceTypeCubemap cudaTextureTypeCubemap
#define cudaSurfaceType1DLayered cudaTextureType1DLayered
#define cudaSurfaceType2DLayered cudaTextureType2DLayered
#define cudaSurfaceTypeCubemapLayered cudaTextureTypeCubemapLayered

typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;

TEXELSCOPE_ENUM(cudaResourceType){cudaResourceTypeArray, cudaResourceTypeMipmappedArray, cudaResourceTypeLinear,
                                  cudaResourceTypePitch2D};
TEXELSCOPE_ENUM(cudaTextureAddressMode){cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror,
                                        cudaAddressModeBorder};
TEXELSCOPE_ENUM(cudaTextureFilterMode){cudaFilterModePoint, cudaFilterModeLinear};
TEXELSCOPE_ENUM(cudaTextureReadMode){cudaReadModeElementType, cudaReadModeNormalizedFloat};
TEXELSCOPE_ENUM(cudaSurfaceBoundaryMode){cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap};
TEXELSCOPE_ENUM(cudaSurfaceFormatMode){cudaFormatModeForced, cudaFormatModeAuto};
TEXELSCOPE_ENUM(cudaResourceViewFormat){cudaResViewFormatNone};

struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct {
            cudaArray_t array;
        } array;
        struct {
            cudaMipmappedArray_t mipmap;
        } mipmap;
        struct {
            void* devPtr;
            struct cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void* devPtr;
            struct cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
        struct {
            int reserved[32];
        } reserved;
    } res;
    unsigned flags;
};

struct cudaTextureDesc {
    enum cudaTextureAddressMode addressMode[3];
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    enum cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization, seamlessCubemap;
};

struct cudaResourceViewDesc {
    enum cudaResourceViewFormat format;
    size_t width, height, depth;
    unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
    unsigned reserved[16];
};

// References left CUDA in 12.0. The handle comes first, since it is all of one that device code sees.
struct textureReference {
    cudaTextureObject_t texelscopeHandle;
    int normalized;
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureAddressMode addressMode[3];
    struct cudaChannelFormatDesc channelDesc;
    int sRGB;
    unsigned maxAnisotropy;
    enum cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization;
};
struct surfaceReference {
    cudaSurfaceObject_t texelscopeHandle;
    struct cudaChannelFormatDesc channelDesc;
};

// Streams and events

#define cudaStreamDefault 0x00
#define cudaStreamNonBlocking 0x01
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaEventDefault 0x00
#define cudaEventBlockingSync 0x01
#define cudaEventDisableTiming 0x02
#define cudaEventInterprocess 0x04
#define cudaEventRecordDefault 0x00
#define cudaEventRecordExternal 0x01
#define cudaEventWaitDefault 0x00
#define cudaEventWaitExternal 0x01

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef void (*cudaHostFn_t)(void*);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void*);

// Kernels and launches

#define cudaOccupancyDefault 0x00
#define cudaOccupancyDisableCachingOverride 0x01

TEXELSCOPE_ENUM(cudaRoundMode){cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf};
TEXELSCOPE_ENUM(cudaFuncCache){cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1,
                               cudaFuncCachePreferEqual};
TEXELSCOPE_ENUM(cudaSharedMemConfig){cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte,
                                     cudaSharedMemBankSizeEightByte};
TEXELSCOPE_ENUM(cudaSharedCarveout){cudaSharedmemCarveoutDefault = -1, cudaSharedmemCarveoutMaxL1,
                                    cudaSharedmemCarveoutMaxShared = 100};
TEXELSCOPE_ENUM(cudaFuncAttribute){cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
                                   cudaFuncAttributePreferredSharedMemoryCarveout,
                                   cudaFuncAttributeClusterDimMustBeSet,
                                   cudaFuncAttributeRequiredClusterWidth,
                                   cudaFuncAttributeRequiredClusterHeight,
                                   cudaFuncAttributeRequiredClusterDepth,
                                   cudaFuncAttributeNonPortableClusterSizeAllowed,
                                   cudaFuncAttributeClusterSchedulingPolicyPreference,
                                   cudaFuncAttributeMax};

struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes,
        preferredShmemCarveout;
    int clusterDimMustBeSet, requiredClusterWidth, requiredClusterHeight, requiredClusterDepth,
        clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed;
    int reserved[16];
};

TEXELSCOPE_ENUM(cudaAccessProperty){cudaAccessPropertyNormal, cudaAccessPropertyStreaming,
                                    cudaAccessPropertyPersisting};
TEXELSCOPE_ENUM(cudaSynchronizationPolicy){cudaSyncPolicyAuto = 1, cudaSyncPolicySpin, cudaSyncPolicyYield,
                                           cudaSyncPolicyBlockingSync};
TEXELSCOPE_ENUM(cudaClusterSchedulingPolicy){cudaClusterSchedulingPolicyDefault, cudaClusterSchedulingPolicySpread,
                                             cudaClusterSchedulingPolicyLoadBalancing};
TEXELSCOPE_ENUM(cudaLaunchMemSyncDomain){cudaLaunchMemSyncDomainDefault, cudaLaunchMemSyncDomainRemote};
typedef enum cudaLaunchMemSyncDomain cudaLaunchMemSyncDomain;
TEXELSCOPE_ENUM(cudaLaunchAttributeID){cudaLaunchAttributeIgnore,
                                       cudaLaunchAttributeAccessPolicyWindow,
                                       cudaLaunchAttributeCooperative,
                                       cudaLaunchAttributeSynchronizationPolicy,
                                       cudaLaunchAttributeClusterDimension,
                                       cudaLaunchAttributeClusterSchedulingPolicyPreference,
                                       cudaLaunchAttributeProgrammaticStreamSerialization,
                                       cudaLaunchAttributeProgrammaticEvent,
                                       cudaLaunchAttributePriority,
                                       cudaLaunchAttributeMemSyncDomainMap,
                                       cudaLaunchAttributeMemSyncDomain,
                                       cudaLaunchAttributePreferredClusterDimension,
                                       cudaLaunchAttributeLaunchCompletionEvent,
                                       cudaLaunchAttributeDeviceUpdatableKernelNode,
                                       cudaLaunchAttributePreferredSharedMemoryCarveout,
                                       cudaLaunchAttributeNvlinkUtilCentricScheduling = 16};
typedef enum cudaLaunchAttributeID cudaLaunchAttributeID;

struct cudaAccessPolicyWindow {
    void* base_ptr;
    size_t num_bytes;
    float hitRatio;
    enum cudaAccessProperty hitProp, missProp;
};
typedef struct cudaLaunchMemSyncDomainMap_st {
    unsigned char default_, remote;
} cudaLaunchMemSyncDomainMap;

typedef union cudaLaunchAttributeValue {
    char pad[64];
    struct cudaAccessPolicyWindow accessPolicyWindow;
    int cooperative, programmaticStreamSerializationAllowed, priority;
    unsigned sharedMemCarveout, nvlinkUtilCentricScheduling;
    enum cudaSynchronizationPolicy syncPolicy;
    enum cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
    cudaLaunchMemSyncDomainMap memSyncDomainMap;
    cudaLaunchMemSyncDomain memSyncDomain;
    struct {
        unsigned x, y, z;
    } clusterDim, preferredClusterDim;
    struct {
        cudaEvent_t event;
        int flags, triggerAtBlockStart;
    } programmaticEvent;
    struct {
        cudaEvent_t event;
        int flags;
    } launchCompletionEvent;
} cudaLaunchAttributeValue;

typedef struct cudaLaunchAttribute_st {
    cudaLaunchAttributeID id;
    char pad[4];
    cudaLaunchAttributeValue val;
} cudaLaunchAttribute;

typedef struct cudaLaunchConfig_st {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute* attrs;
    unsigned numAttrs;
} cudaLaunchConfig_t;

// A stream's attributes are those of its launches.
#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttrValue cudaLaunchAttributeValue
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy
#define cudaStreamAttributePriority cudaLaunchAttributePriority
#define cudaStreamAttributeMemSyncDomainMap cudaLaunchAttributeMemSyncDomainMap
#define cudaStreamAttributeMemSyncDomain cudaLaunchAttributeMemSyncDomain

#undef TEXELSCOPE_ENUM
