// The layout of every struct, and the value of every enumerator and flag. It needs no GPU.
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <type_traits>

#define VALUES(...) values(#__VA_ARGS__, {__VA_ARGS__})
// The members are those of `s`.
#define LAYOUT(Type, ...)                                                                                              \
    {                                                                                                                  \
        Type s;                                                                                                        \
        printf("%s %zu %zu:", #Type, sizeof s, alignof(Type));                                                         \
        members(&s, __VA_ARGS__);                                                                                      \
    }
#define VECTORS(name) LAYOUT(name##1, s.x) LAYOUT(name##2, s.y) LAYOUT(name##3, s.z) LAYOUT(name##4, s.x, s.w)
#define WIDE_VECTORS(name) VECTORS(name) LAYOUT(name##4_16a, s.w) LAYOUT(name##4_32a, s.w)

void values(const char* names, std::initializer_list<long> numbers) {
    printf("%.*s:", (int)strcspn(names, ","), names);
    for (long number : numbers) printf(" %ld", number);
    puts("");
}

template <class Value> char kindOf() {
    return std::is_floating_point<Value>::value ? 'f'
           : std::is_signed<Value>::value       ? 'i'
           : std::is_unsigned<Value>::value     ? 'u'
                                                : '-';
}
template <class... Members> void members(const void* whole, const Members&... each) {
    (printf(" %td%c%zu", (const char*)&each - (const char*)whole, kindOf<Members>(), sizeof each), ...);
    puts("");
}

void show(cudaChannelFormatDesc format) { printf(" %d.%d.%d.%d/%d", format.x, format.y, format.z, format.w, format.f); }
template <class... Texels> void channelsOf() { (show(cudaCreateChannelDesc<Texels>()), ...), puts(""); }
template <int Kind> void channelsOfKinds() {
    show(cudaCreateChannelDesc<(cudaChannelFormatKind)Kind>());
    if constexpr (Kind < 31) channelsOfKinds<Kind + 1>();
}

void constants() {
    VALUES(cudaCpuDeviceId, cudaInvalidDeviceId, cudaDeviceScheduleAuto, cudaDeviceScheduleSpin,
           cudaDeviceScheduleYield, cudaDeviceScheduleBlockingSync, cudaDeviceBlockingSync, cudaDeviceScheduleMask,
           cudaDeviceMapHost, cudaDeviceLmemResizeToMax, cudaDeviceSyncMemops, cudaDeviceMask,
           cudaInitDeviceFlagsAreValid, cudaPeerAccessDefault);
    VALUES(cudaHostAllocDefault, cudaHostAllocPortable, cudaHostAllocMapped, cudaHostAllocWriteCombined,
           cudaHostRegisterDefault, cudaHostRegisterPortable, cudaHostRegisterMapped, cudaHostRegisterIoMemory,
           cudaHostRegisterReadOnly, cudaMemAttachGlobal, cudaMemAttachHost, cudaMemAttachSingle);
    VALUES(cudaArrayDefault, cudaArrayLayered, cudaArraySurfaceLoadStore, cudaArrayCubemap, cudaArrayTextureGather,
           cudaArrayColorAttachment, cudaArraySparse, cudaArrayDeferredMapping);
    VALUES(cudaTextureType1D, cudaTextureType2D, cudaTextureType3D, cudaTextureTypeCubemap, cudaTextureType1DLayered,
           cudaTextureType2DLayered, cudaTextureTypeCubemapLayered, cudaSurfaceType1D, cudaSurfaceType2D,
           cudaSurfaceType3D, cudaSurfaceTypeCubemap, cudaSurfaceType1DLayered, cudaSurfaceType2DLayered,
           cudaSurfaceTypeCubemapLayered);
    VALUES(cudaStreamDefault, cudaStreamNonBlocking, cudaEventDefault, cudaEventBlockingSync, cudaEventDisableTiming,
           cudaEventInterprocess, cudaEventRecordDefault, cudaEventRecordExternal, cudaEventWaitDefault,
           cudaEventWaitExternal);
    VALUES(cudaOccupancyDefault, cudaOccupancyDisableCachingOverride);
    VALUES(cudaStreamAttributeAccessPolicyWindow, cudaStreamAttributeSynchronizationPolicy, cudaStreamAttributePriority,
           cudaStreamAttributeMemSyncDomainMap, cudaStreamAttributeMemSyncDomain);
    VALUES((long)cudaStreamLegacy, (long)cudaStreamPerThread, CUDART_VERSION);
    VALUES(
        cudaDevAttrMaxThreadsPerBlock, cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
        cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ, cudaDevAttrMaxSharedMemoryPerBlock,
        cudaDevAttrTotalConstantMemory, cudaDevAttrWarpSize, cudaDevAttrMaxPitch, cudaDevAttrMaxRegistersPerBlock,
        cudaDevAttrClockRate, cudaDevAttrTextureAlignment, cudaDevAttrGpuOverlap, cudaDevAttrMultiProcessorCount,
        cudaDevAttrKernelExecTimeout, cudaDevAttrIntegrated, cudaDevAttrCanMapHostMemory, cudaDevAttrComputeMode,
        cudaDevAttrMaxTexture1DWidth, cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight,
        cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight, cudaDevAttrMaxTexture3DDepth,
        cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight, cudaDevAttrMaxTexture2DLayeredLayers,
        cudaDevAttrSurfaceAlignment, cudaDevAttrConcurrentKernels, cudaDevAttrEccEnabled, cudaDevAttrPciBusId,
        cudaDevAttrPciDeviceId, cudaDevAttrTccDriver, cudaDevAttrMemoryClockRate, cudaDevAttrGlobalMemoryBusWidth,
        cudaDevAttrL2CacheSize, cudaDevAttrMaxThreadsPerMultiProcessor, cudaDevAttrAsyncEngineCount,
        cudaDevAttrUnifiedAddressing, cudaDevAttrMaxTexture1DLayeredWidth, cudaDevAttrMaxTexture1DLayeredLayers,
        cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight, cudaDevAttrMaxTexture3DWidthAlt,
        cudaDevAttrMaxTexture3DHeightAlt, cudaDevAttrMaxTexture3DDepthAlt, cudaDevAttrPciDomainId,
        cudaDevAttrTexturePitchAlignment, cudaDevAttrMaxTextureCubemapWidth, cudaDevAttrMaxTextureCubemapLayeredWidth,
        cudaDevAttrMaxTextureCubemapLayeredLayers, cudaDevAttrMaxSurface1DWidth, cudaDevAttrMaxSurface2DWidth,
        cudaDevAttrMaxSurface2DHeight, cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight,
        cudaDevAttrMaxSurface3DDepth, cudaDevAttrMaxSurface1DLayeredWidth, cudaDevAttrMaxSurface1DLayeredLayers,
        cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DLayeredHeight, cudaDevAttrMaxSurface2DLayeredLayers,
        cudaDevAttrMaxSurfaceCubemapWidth, cudaDevAttrMaxSurfaceCubemapLayeredWidth,
        cudaDevAttrMaxSurfaceCubemapLayeredLayers, cudaDevAttrMaxTexture1DLinearWidth,
        cudaDevAttrMaxTexture2DLinearWidth, cudaDevAttrMaxTexture2DLinearHeight, cudaDevAttrMaxTexture2DLinearPitch,
        cudaDevAttrMaxTexture2DMipmappedWidth, cudaDevAttrMaxTexture2DMipmappedHeight,
        cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor, cudaDevAttrMaxTexture1DMipmappedWidth,
        cudaDevAttrStreamPrioritiesSupported, cudaDevAttrGlobalL1CacheSupported, cudaDevAttrLocalL1CacheSupported,
        cudaDevAttrMaxSharedMemoryPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor, cudaDevAttrManagedMemory,
        cudaDevAttrIsMultiGpuBoard, cudaDevAttrMultiGpuBoardGroupID, cudaDevAttrHostNativeAtomicSupported,
        cudaDevAttrSingleToDoublePrecisionPerfRatio, cudaDevAttrPageableMemoryAccess,
        cudaDevAttrConcurrentManagedAccess, cudaDevAttrComputePreemptionSupported,
        cudaDevAttrCanUseHostPointerForRegisteredMem, cudaDevAttrReserved92, cudaDevAttrReserved93,
        cudaDevAttrReserved94, cudaDevAttrCooperativeLaunch, cudaDevAttrReserved96,
        cudaDevAttrMaxSharedMemoryPerBlockOptin, cudaDevAttrCanFlushRemoteWrites, cudaDevAttrHostRegisterSupported,
        cudaDevAttrPageableMemoryAccessUsesHostPageTables, cudaDevAttrDirectManagedMemAccessFromHost,
        cudaDevAttrMaxBlocksPerMultiprocessor, cudaDevAttrMaxPersistingL2CacheSize,
        cudaDevAttrMaxAccessPolicyWindowSize, cudaDevAttrReservedSharedMemoryPerBlock,
        cudaDevAttrSparseCudaArraySupported, cudaDevAttrHostRegisterReadOnlySupported,
        cudaDevAttrTimelineSemaphoreInteropSupported, cudaDevAttrMemoryPoolsSupported,
        cudaDevAttrGPUDirectRDMASupported, cudaDevAttrGPUDirectRDMAFlushWritesOptions,
        cudaDevAttrGPUDirectRDMAWritesOrdering, cudaDevAttrMemoryPoolSupportedHandleTypes, cudaDevAttrClusterLaunch,
        cudaDevAttrDeferredMappingCudaArraySupported, cudaDevAttrReserved122, cudaDevAttrReserved123,
        cudaDevAttrReserved124, cudaDevAttrIpcEventSupport, cudaDevAttrMemSyncDomainCount, cudaDevAttrReserved127,
        cudaDevAttrReserved128, cudaDevAttrReserved129, cudaDevAttrNumaConfig, cudaDevAttrNumaId,
        cudaDevAttrReserved132, cudaDevAttrMpsEnabled, cudaDevAttrHostNumaId, cudaDevAttrD3D12CigSupported,
        cudaDevAttrVulkanCigSupported, cudaDevAttrGpuPciDeviceId, cudaDevAttrGpuPciSubsystemId, cudaDevAttrReserved141,
        cudaDevAttrHostNumaMemoryPoolsSupported, cudaDevAttrHostNumaMultinodeIpcSupported,
        cudaDevAttrHostMemoryPoolsSupported, cudaDevAttrReserved145, cudaDevAttrOnlyPartialHostNativeAtomicSupported,
        cudaDevAttrMax);
    VALUES(cudaDevP2PAttrPerformanceRank, cudaDevP2PAttrAccessSupported, cudaDevP2PAttrNativeAtomicSupported,
           cudaDevP2PAttrCudaArrayAccessSupported, cudaDevP2PAttrOnlyPartialNativeAtomicSupported);
    VALUES(cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited,
           cudaComputeModeExclusiveProcess);
    VALUES(cudaDeviceNumaConfigNone, cudaDeviceNumaConfigNumaNode);
    VALUES(cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimeSyncDepth,
           cudaLimitDevRuntimePendingLaunchCount, cudaLimitMaxL2FetchGranularity, cudaLimitPersistingL2CacheSize);
    VALUES(cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged);
    VALUES(cudaMemAdviseSetReadMostly, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
           cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy);
    VALUES(cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation, cudaMemRangeAttributeAccessedBy,
           cudaMemRangeAttributeLastPrefetchLocation, cudaMemRangeAttributePreferredLocationType,
           cudaMemRangeAttributePreferredLocationId, cudaMemRangeAttributeLastPrefetchLocationType,
           cudaMemRangeAttributeLastPrefetchLocationId);
    VALUES(cudaMemLocationTypeInvalid, cudaMemLocationTypeNone, cudaMemLocationTypeDevice, cudaMemLocationTypeHost,
           cudaMemLocationTypeHostNuma, cudaMemLocationTypeHostNumaCurrent);
    VALUES(cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat,
           cudaChannelFormatKindNone, cudaChannelFormatKindNV12, cudaChannelFormatKindUnsignedNormalized8X1,
           cudaChannelFormatKindUnsignedNormalized8X2, cudaChannelFormatKindUnsignedNormalized8X4,
           cudaChannelFormatKindUnsignedNormalized16X1, cudaChannelFormatKindUnsignedNormalized16X2,
           cudaChannelFormatKindUnsignedNormalized16X4, cudaChannelFormatKindSignedNormalized8X1,
           cudaChannelFormatKindSignedNormalized8X2, cudaChannelFormatKindSignedNormalized8X4,
           cudaChannelFormatKindSignedNormalized16X1, cudaChannelFormatKindSignedNormalized16X2,
           cudaChannelFormatKindSignedNormalized16X4, cudaChannelFormatKindUnsignedBlockCompressed1,
           cudaChannelFormatKindUnsignedBlockCompressed1SRGB, cudaChannelFormatKindUnsignedBlockCompressed2,
           cudaChannelFormatKindUnsignedBlockCompressed2SRGB, cudaChannelFormatKindUnsignedBlockCompressed3,
           cudaChannelFormatKindUnsignedBlockCompressed3SRGB, cudaChannelFormatKindUnsignedBlockCompressed4,
           cudaChannelFormatKindSignedBlockCompressed4, cudaChannelFormatKindUnsignedBlockCompressed5,
           cudaChannelFormatKindSignedBlockCompressed5, cudaChannelFormatKindUnsignedBlockCompressed6H,
           cudaChannelFormatKindSignedBlockCompressed6H, cudaChannelFormatKindUnsignedBlockCompressed7,
           cudaChannelFormatKindUnsignedBlockCompressed7SRGB, cudaChannelFormatKindUnsignedNormalized1010102);
    VALUES(cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice,
           cudaMemcpyDefault);
    VALUES(cudaResourceTypeArray, cudaResourceTypeMipmappedArray, cudaResourceTypeLinear, cudaResourceTypePitch2D);
    VALUES(cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder);
    VALUES(cudaFilterModePoint, cudaFilterModeLinear);
    VALUES(cudaReadModeElementType, cudaReadModeNormalizedFloat);
    VALUES(cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap);
    VALUES(cudaFormatModeForced, cudaFormatModeAuto);
    VALUES(cudaResViewFormatNone);
    VALUES(cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf);
    VALUES(cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual);
    VALUES(cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte);
    VALUES(cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxL1, cudaSharedmemCarveoutMaxShared);
    VALUES(cudaFuncAttributeMaxDynamicSharedMemorySize, cudaFuncAttributePreferredSharedMemoryCarveout,
           cudaFuncAttributeClusterDimMustBeSet, cudaFuncAttributeRequiredClusterWidth,
           cudaFuncAttributeRequiredClusterHeight, cudaFuncAttributeRequiredClusterDepth,
           cudaFuncAttributeNonPortableClusterSizeAllowed, cudaFuncAttributeClusterSchedulingPolicyPreference,
           cudaFuncAttributeMax);
    VALUES(cudaAccessPropertyNormal, cudaAccessPropertyStreaming, cudaAccessPropertyPersisting);
    VALUES(cudaSyncPolicyAuto, cudaSyncPolicySpin, cudaSyncPolicyYield, cudaSyncPolicyBlockingSync);
    VALUES(cudaClusterSchedulingPolicyDefault, cudaClusterSchedulingPolicySpread,
           cudaClusterSchedulingPolicyLoadBalancing);
    VALUES(cudaLaunchMemSyncDomainDefault, cudaLaunchMemSyncDomainRemote);
    VALUES(cudaLaunchAttributeIgnore, cudaLaunchAttributeAccessPolicyWindow, cudaLaunchAttributeCooperative,
           cudaLaunchAttributeSynchronizationPolicy, cudaLaunchAttributeClusterDimension,
           cudaLaunchAttributeClusterSchedulingPolicyPreference, cudaLaunchAttributeProgrammaticStreamSerialization,
           cudaLaunchAttributeProgrammaticEvent, cudaLaunchAttributePriority, cudaLaunchAttributeMemSyncDomainMap,
           cudaLaunchAttributeMemSyncDomain, cudaLaunchAttributePreferredClusterDimension,
           cudaLaunchAttributeLaunchCompletionEvent, cudaLaunchAttributeDeviceUpdatableKernelNode,
           cudaLaunchAttributePreferredSharedMemoryCarveout, cudaLaunchAttributeNvlinkUtilCentricScheduling);
}

void layouts() {
    VECTORS(char);
    VECTORS(uchar);
    VECTORS(short);
    VECTORS(ushort);
    VECTORS(int);
    VECTORS(uint);
    VECTORS(float);
    WIDE_VECTORS(long);
    WIDE_VECTORS(ulong);
    WIDE_VECTORS(longlong);
    WIDE_VECTORS(ulonglong);
    WIDE_VECTORS(double);
    LAYOUT(dim3, s.x, s.y, s.z);
    LAYOUT(cudaUUID_t, s.bytes);
    LAYOUT(cudaDeviceProp, s.name, s.uuid, s.luid, s.luidDeviceNodeMask, s.totalGlobalMem, s.sharedMemPerBlock,
           s.regsPerBlock, s.warpSize, s.memPitch, s.maxThreadsPerBlock, s.maxThreadsDim, s.maxGridSize,
           s.totalConstMem, s.major, s.minor, s.textureAlignment, s.texturePitchAlignment, s.multiProcessorCount,
           s.integrated, s.canMapHostMemory, s.maxTexture1D, s.maxTexture1DMipmap, s.maxTexture2D, s.maxTexture2DMipmap,
           s.maxTexture2DLinear, s.maxTexture2DGather, s.maxTexture3D, s.maxTexture3DAlt, s.maxTextureCubemap,
           s.maxTexture1DLayered, s.maxTexture2DLayered, s.maxTextureCubemapLayered, s.maxSurface1D, s.maxSurface2D,
           s.maxSurface3D, s.maxSurface1DLayered, s.maxSurface2DLayered, s.maxSurfaceCubemap,
           s.maxSurfaceCubemapLayered, s.surfaceAlignment, s.concurrentKernels, s.ECCEnabled, s.pciBusID, s.pciDeviceID,
           s.pciDomainID, s.tccDriver, s.asyncEngineCount, s.unifiedAddressing, s.memoryBusWidth, s.l2CacheSize,
           s.persistingL2CacheMaxSize, s.maxThreadsPerMultiProcessor, s.streamPrioritiesSupported,
           s.globalL1CacheSupported, s.localL1CacheSupported, s.sharedMemPerMultiprocessor, s.regsPerMultiprocessor,
           s.managedMemory, s.isMultiGpuBoard, s.multiGpuBoardGroupID, s.hostNativeAtomicSupported,
           s.pageableMemoryAccess, s.concurrentManagedAccess, s.computePreemptionSupported,
           s.canUseHostPointerForRegisteredMem, s.cooperativeLaunch, s.sharedMemPerBlockOptin,
           s.pageableMemoryAccessUsesHostPageTables, s.directManagedMemAccessFromHost, s.maxBlocksPerMultiProcessor,
           s.accessPolicyMaxWindowSize, s.reservedSharedMemPerBlock, s.hostRegisterSupported,
           s.sparseCudaArraySupported, s.hostRegisterReadOnlySupported, s.timelineSemaphoreInteropSupported,
           s.memoryPoolsSupported, s.gpuDirectRDMASupported, s.gpuDirectRDMAFlushWritesOptions,
           s.gpuDirectRDMAWritesOrdering, s.memoryPoolSupportedHandleTypes, s.deferredMappingCudaArraySupported,
           s.ipcEventSupported, s.clusterLaunch, s.unifiedFunctionPointers, s.deviceNumaConfig, s.deviceNumaId,
           s.mpsEnabled, s.hostNumaId, s.gpuPciDeviceID, s.gpuPciSubsystemID, s.hostNumaMultinodeIpcSupported);
    LAYOUT(cudaMemLocation, s.type, s.id);
    LAYOUT(cudaPointerAttributes, s.type, s.device, s.devicePointer, s.hostPointer, s.reserved);
    LAYOUT(cudaChannelFormatDesc, s.x, s.y, s.z, s.w, s.f);
    LAYOUT(cudaExtent, s.width, s.height, s.depth);
    LAYOUT(cudaPos, s.x, s.y, s.z);
    LAYOUT(cudaPitchedPtr, s.ptr, s.pitch, s.xsize, s.ysize);
    LAYOUT(cudaMemcpy3DParms, s.srcArray, s.srcPos, s.srcPtr, s.dstArray, s.dstPos, s.dstPtr, s.extent, s.kind);
    LAYOUT(cudaMemcpy3DPeerParms, s.srcArray, s.srcPos, s.srcPtr, s.srcDevice, s.dstArray, s.dstPos, s.dstPtr,
           s.dstDevice, s.extent);
    LAYOUT(cudaResourceDesc, s.resType, s.res.array.array, s.res.mipmap.mipmap, s.res.linear.devPtr, s.res.linear.desc,
           s.res.linear.sizeInBytes, s.res.pitch2D.devPtr, s.res.pitch2D.desc, s.res.pitch2D.width,
           s.res.pitch2D.height, s.res.pitch2D.pitchInBytes, s.flags);
    LAYOUT(cudaTextureDesc, s.addressMode, s.filterMode, s.readMode, s.sRGB, s.borderColor, s.normalizedCoords,
           s.maxAnisotropy, s.mipmapFilterMode, s.mipmapLevelBias, s.minMipmapLevelClamp, s.maxMipmapLevelClamp,
           s.disableTrilinearOptimization, s.seamlessCubemap);
    LAYOUT(cudaResourceViewDesc, s.format, s.width, s.height, s.depth, s.firstMipmapLevel, s.lastMipmapLevel,
           s.firstLayer, s.lastLayer, s.reserved);
    LAYOUT(cudaFuncAttributes, s.sharedSizeBytes, s.constSizeBytes, s.localSizeBytes, s.maxThreadsPerBlock, s.numRegs,
           s.ptxVersion, s.binaryVersion, s.cacheModeCA, s.maxDynamicSharedSizeBytes, s.preferredShmemCarveout,
           s.clusterDimMustBeSet, s.requiredClusterWidth, s.requiredClusterHeight, s.requiredClusterDepth,
           s.clusterSchedulingPolicyPreference, s.nonPortableClusterSizeAllowed, s.reserved);
    LAYOUT(cudaAccessPolicyWindow, s.base_ptr, s.num_bytes, s.hitRatio, s.hitProp, s.missProp);
    LAYOUT(cudaLaunchMemSyncDomainMap, s.default_, s.remote);
    LAYOUT(cudaLaunchAttributeValue, s.pad, s.accessPolicyWindow, s.cooperative,
           s.programmaticStreamSerializationAllowed, s.priority, s.sharedMemCarveout, s.nvlinkUtilCentricScheduling,
           s.syncPolicy, s.clusterSchedulingPolicyPreference, s.memSyncDomainMap, s.memSyncDomain, s.clusterDim,
           s.preferredClusterDim, s.programmaticEvent, s.launchCompletionEvent, s.clusterDim.z,
           s.programmaticEvent.flags, s.programmaticEvent.triggerAtBlockStart, s.launchCompletionEvent.flags);
    LAYOUT(cudaLaunchAttribute, s.id, s.pad, s.val);
    LAYOUT(cudaLaunchConfig_t, s.gridDim, s.blockDim, s.dynamicSmemBytes, s.stream, s.attrs, s.numAttrs);
}

int main() {
    constants();
    layouts();
    channelsOf<char, signed char, unsigned char, short, unsigned short, int, unsigned, float>();
    channelsOf<char1, char2, char4, uchar1, uchar2, uchar4, short1, short2, short4, ushort1, ushort2, ushort4>();
    channelsOf<int1, int2, int4, uint1, uint2, uint4, float1, float2, float4>();
    channelsOf<bool, long, double, float3, uchar3, long2, const float, dim3>();
    channelsOfKinds<0>();
    for (auto make : {cudaCreateChannelDescHalf, cudaCreateChannelDescHalf1, cudaCreateChannelDescHalf2,
                      cudaCreateChannelDescHalf4, cudaCreateChannelDescNV12})
        show(make());
    show(cudaCreateChannelDesc(1, 2, 3, 4, cudaChannelFormatKindFloat));
    puts("");
    for (int status = -1; status <= cudaErrorApiFailureBase + 1; ++status) {
        const char* name = cudaGetErrorName((cudaError_t)status);
        if (name[0] == 'c' || status < 0) printf("%d %s: %s\n", status, name, cudaGetErrorString((cudaError_t)status));
    }
}
