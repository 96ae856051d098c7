#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace texelscope {

// clang-format off
enum class FindingId : std::uint8_t {
    ChannelInvalid, ChannelUnset, FilterNeedsFloat, ReadModeInvalid, PitchMisaligned, PointerMisaligned,
    SizeOverLimit, ArrayShapeInvalid, SeamlessNeedsCubemap, LaunchInvalid, FetchFunctionMismatch,
    FetchTypeMismatch, DataTypeMismatch, AddressModeIgnored, FilterIgnored, BorderBleedsInto1D, MipLevelClamped, GradientsInTexels,
    HalfTexelOffset, CoordsNotNormalized, CoordsLookNormalized, IndexOutOfRange, LayerOutOfRange, AllZero,
    AllConstant, NonFinite, CopyExtentMismatch, CopyPitchMismatch, SizeInBytesMismatch, TooFewThreads, GuardOffByOne,
    HostPointerOnDevice, LayersNeedEqualLength, PitchIgnored, PointerTypeMismatch, SharedOutOfBounds, SharedRace,
    SharedUnwritten, WeightError, SlicesBlend, EffectiveValue, ChannelsDropped, UniformTexels, ModelApproximate, KeyIgnored, FetchAssumed,
    DataReadAs, WorksByLuck, DynamicSharedUnused, CudaError, HandleNull, HandleDestroyed, MemoryFreed,
    SurfaceUnavailable, SurfaceXInElements, SurfaceMisaligned, SurfaceTrap, SurfaceValueUnconverted,
    SurfaceXStopsShort, SurfaceOutOfRange, SurfaceWritesOverlap, SurfaceFlagMissing, SurfaceLevelsStale,
    SizeAxesSwapped, CoordsCountScalars, PartNeverRead, ResizeShifted, LookupEndsFlat, BorderBlendsEdge,
    CoordinatePrecision, ResultRounding,
    CallInvalid, OutOfBounds, DevicePointerOnHost, AccessMisaligned, MemoryUnfilled, PaddingRead, GlobalRace,
    FetchOfWritten, BarrierDivergent, DescriptorUncleared, PrintfLost, CompileError, NotCovered, ProgramCrashed,
    LimitReached, TextureReference, DiffersFromGpu,
};
// clang-format on

struct FindingInfo {
    FindingId id;
    std::string_view key;     ///< scripts rely on it, so it never changes
    std::string_view example; ///< a preset that raises it; empty where that takes a data file, a real program or a GPU
};

std::span<const FindingInfo> allFindingIds();
std::string_view keyOf(FindingId id);

/// Whether it tells what the samples are like, and not why.
inline bool isSymptom(FindingId id) {
    return id == FindingId::AllZero || id == FindingId::AllConstant || id == FindingId::NonFinite;
}

} // namespace texelscope
