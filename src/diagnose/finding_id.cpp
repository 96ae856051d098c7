#include "diagnose/finding_id.hpp"

#include "base/enum_table.hpp"

#include <array>

namespace texelscope {
namespace {

constexpr auto findingIds = std::to_array<FindingInfo>({
    {FindingId::ChannelInvalid, "channel-invalid", "mistake-channel-invalid"},
    {FindingId::ChannelUnset, "channel-unset", "mistake-channel-unset"},
    {FindingId::FilterNeedsFloat, "filter-needs-float", "mistake-filter-needs-float"},
    {FindingId::ReadModeInvalid, "read-mode-invalid", "mistake-read-mode-invalid"},
    {FindingId::PitchMisaligned, "pitch-misaligned", "mistake-pitch-misaligned"},
    {FindingId::PointerMisaligned, "pointer-misaligned", "mistake-pointer-misaligned"},
    {FindingId::SizeOverLimit, "size-over-limit", "mistake-size-over-limit"},
    {FindingId::ArrayShapeInvalid, "array-shape-invalid", "mistake-array-shape-invalid"},
    {FindingId::SeamlessNeedsCubemap, "seamless-needs-cubemap", "mistake-seamless-needs-cubemap"},
    {FindingId::LaunchInvalid, "launch-invalid", "mistake-launch-invalid"},
    {FindingId::FetchFunctionMismatch, "fetch-function-mismatch", "mistake-fetch-function-mismatch"},
    {FindingId::FetchTypeMismatch, "fetch-type-mismatch", "mistake-fetch-type-mismatch"},
    {FindingId::DataTypeMismatch, "data-type-mismatch", "mistake-data-type-mismatch"},
    {FindingId::AddressModeIgnored, "address-mode-ignored", "mistake-address-mode-ignored"},
    {FindingId::FilterIgnored, "filter-ignored", "mistake-filter-ignored"},
    {FindingId::BorderBleedsInto1D, "border-bleeds-into-1d", "mistake-border-bleeds-into-1d"},
    {FindingId::MipLevelClamped, "mip-level-clamped", "mistake-mip-level-clamped"},
    {FindingId::GradientsInTexels, "gradients-in-texels", "mistake-gradients-in-texels"},
    {FindingId::HalfTexelOffset, "half-texel-offset", "mistake-half-texel-offset"},
    {FindingId::CoordsNotNormalized, "coords-not-normalized", "mistake-coords-not-normalized"},
    {FindingId::CoordsLookNormalized, "coords-look-normalized", "mistake-coords-look-normalized"},
    {FindingId::IndexOutOfRange, "index-out-of-range", "mistake-index-out-of-range"},
    {FindingId::LayerOutOfRange, "layer-out-of-range", "mistake-layer-out-of-range"},
    {FindingId::AllZero, "all-zero", "mistake-all-zero"},
    {FindingId::AllConstant, "all-constant", "mistake-all-constant"},
    {FindingId::NonFinite, "non-finite", "mistake-non-finite"},
    {FindingId::CopyExtentMismatch, "copy-extent-mismatch", "mistake-copy-extent-mismatch"},
    {FindingId::CopyPitchMismatch, "copy-pitch-mismatch", "mistake-copy-pitch-mismatch"},
    {FindingId::SizeInBytesMismatch, "size-in-bytes-mismatch", "mistake-size-in-bytes-mismatch"},
    {FindingId::TooFewThreads, "too-few-threads", "mistake-too-few-threads"},
    {FindingId::GuardOffByOne, "guard-off-by-one", "lab1-asked"},
    {FindingId::HostPointerOnDevice, "host-pointer-on-device", "lab3-host-pointers"},
    {FindingId::LayersNeedEqualLength, "layers-need-equal-length", "lab3-unequal-layers"},
    {FindingId::PitchIgnored, "pitch-ignored", "lab4-width"},
    {FindingId::PointerTypeMismatch, "pointer-type-mismatch", "lab5-asked"},
    {FindingId::SharedOutOfBounds, "shared-out-of-bounds", "lab5-hazards"},
    {FindingId::SharedRace, "shared-race", "lab5-hazards"},
    {FindingId::SharedUnwritten, "shared-unwritten", "lab5-unwritten"},
    {FindingId::WeightError, "weight-error", "filter-precision"},
    {FindingId::SlicesBlend, "slices-blend", "volume"},
    {FindingId::EffectiveValue, "effective-value", "first-channel"},
    {FindingId::ChannelsDropped, "channels-dropped", "first-channel"},
    {FindingId::UniformTexels, "uniform-texels", "flat-region"},
    {FindingId::ModelApproximate, "model-approximate", "anisotropy"},
    {FindingId::KeyIgnored, "key-ignored", "unused-key"},
    {FindingId::FetchAssumed, "fetch-assumed", "captured"},
    {FindingId::DataReadAs, "data-read-as", ""},
    {FindingId::WorksByLuck, "works-by-luck", "lab4-lucky"},
    {FindingId::DynamicSharedUnused, "dynamic-shared-unused", "lab5-hazards"},
    {FindingId::CudaError, "cuda-error", ""},
    {FindingId::HandleNull, "handle-null", ""},
    {FindingId::HandleDestroyed, "handle-destroyed", ""},
    {FindingId::MemoryFreed, "memory-freed", ""},
    {FindingId::SurfaceUnavailable, "surface-unavailable", "mistake-surface-unavailable"},
    {FindingId::SurfaceXInElements, "surface-x-in-elements", "mistake-surface-x-in-elements"},
    {FindingId::SurfaceMisaligned, "surface-misaligned", "mistake-surface-misaligned"},
    {FindingId::SurfaceTrap, "surface-trap", "mistake-surface-trap"},
    {FindingId::SurfaceValueUnconverted, "surface-value-unconverted", "mistake-surface-value-unconverted"},
    {FindingId::SurfaceXStopsShort, "surface-x-stops-short", "surface-quarter-row"},
    {FindingId::SurfaceOutOfRange, "surface-out-of-range", "surface-read"},
    {FindingId::SurfaceWritesOverlap, "surface-writes-overlap", "surface-clamp"},
    {FindingId::SurfaceFlagMissing, "surface-flag-missing", "surface-clamp"},
    {FindingId::SurfaceLevelsStale, "surface-levels-stale", "surface-mipmaps"},
    {FindingId::SizeAxesSwapped, "size-axes-swapped", "mistake-size-axes-swapped"},
    {FindingId::CoordsCountScalars, "coords-count-scalars", "mistake-coords-count-scalars"},
    {FindingId::PartNeverRead, "part-never-read", "quarter-read"},
    {FindingId::ResizeShifted, "resize-shifted", "shifted-resize"},
    {FindingId::LookupEndsFlat, "lookup-ends-flat", "flat-ends"},
    {FindingId::BorderBlendsEdge, "border-blends-edge", "fading-edge"},
    {FindingId::CoordinatePrecision, "coordinate-precision", "coordinate-precision"},
    {FindingId::ResultRounding, "result-rounding", "result-precision"},
});
static_assert(describesEveryValue(findingIds), "each value needs a row, in the same order");

} // namespace

std::span<const FindingInfo> allFindingIds() { return findingIds; }

std::string_view keyOf(FindingId id) { return rowOf(findingIds, id).key; }

} // namespace texelscope
