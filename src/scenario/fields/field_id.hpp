#pragma once

#include <cstdint>
#include <string_view>

namespace texelscope {

/// Every key of a scenario, in the order of the file and of the editor. field_table.cpp describes each.
// clang-format off
enum class FieldId : std::uint8_t {
    Title, Notes, Lab,
    DataType, DataChannels, DataSize, DataCompression, DataValues, DataFiles,
    DataOffset, DataBigEndian, DataHeaderLines, DataIndexColumns, DataSeparator, DataSkipEmptyRows, DataPart,
    DataPattern, DataConvert, DataSpacing,
    ChannelBits, ChannelKind, ChannelAssigned,
    ResourceType, ResourceLayered, ResourceLevels, ResourcePitchInBytes, ResourceSizeInBytes,
    ResourceOffsetInBytes, ResourceCubemap,
    ResourceTextureGather, ResourceSurfaceLoadStore,
    UploadMethod, UploadDstPos, UploadDstStep, UploadExtent, UploadSrcPitch, UploadSrcRows, UploadSrcPos,
    UploadDstPitch, UploadHostPitch, UploadHostOrigin,
    SurfaceFunction, SurfaceType, SurfaceBoundaryMode, SurfacePoints, SurfaceCount, SurfaceXStep, SurfaceXOffset,
    SurfaceValues, SurfacePattern,
    TextureAddressMode, TextureBorderColor, TextureFilterMode, TextureReadMode, TextureNormalizedCoords,
    TextureSrgb, TextureSeamlessCubemap,
    TextureMipmapFilterMode, TextureMipmapLevelBias, TextureMinMipmapLevelClamp, TextureMaxMipmapLevelClamp,
    TextureMaxAnisotropy, TextureDisableTrilinearOptimization,
    FetchFunction, FetchType, FetchComponent, FetchBoundaryMode,
    FetchFunctionAssumed, FetchCoordinatesAssumed, FetchPoints, FetchShape,
    FetchGridFrom, FetchGridTo, FetchGridCount, FetchGridOffset,
    FetchRotate, FetchTilt, FetchScale, FetchShear, FetchShift,
    KernelBlock, KernelGrid, KernelGuard, KernelSquare, KernelSource,
    TableRows, TableColumns, TableLength, TableEqualLengths, TableDoubles, TableMethod, TableIndex, TableMemory,
    PitchedElement, PitchedRecordBytes, PitchedWidth, PitchedHeight, PitchedHost, PitchedIndexing,
    SharedPointers, SharedThreads, SharedArraySize, SharedOffset, SharedGuard, SharedBarrierAfterFill,
    SharedBarrierAfterRead, SharedDynamicBytes,
};
// clang-format on

/// Such as "texture.filterMode".
std::string_view keyOf(FieldId id);

} // namespace texelscope
