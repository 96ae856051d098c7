#include "diagnose/finding_id.hpp"

#include "base/enum_table.hpp"

#include <array>

namespace texelscope {
namespace {

namespace finding_table {
using enum Trait;

// clang-format off
constexpr auto findingIds = std::to_array<FindingInfo>({
    {FindingId::ChannelInvalid, "channel-invalid", "mistake-channel-invalid", {BlamesChannels}},
    {FindingId::ChannelUnset, "channel-unset", "mistake-channel-unset"},
    {FindingId::FilterNeedsFloat, "filter-needs-float", "mistake-filter-needs-float", {BlamesChannels}},
    {FindingId::ReadModeInvalid, "read-mode-invalid", "mistake-read-mode-invalid", {BlamesChannels}},
    {FindingId::PitchMisaligned, "pitch-misaligned", "mistake-pitch-misaligned"},
    {FindingId::PointerMisaligned, "pointer-misaligned", "mistake-pointer-misaligned"},
    {FindingId::SizeOverLimit, "size-over-limit", "mistake-size-over-limit"},
    {FindingId::ArrayShapeInvalid, "array-shape-invalid", "mistake-array-shape-invalid"},
    {FindingId::SeamlessNeedsCubemap, "seamless-needs-cubemap", "mistake-seamless-needs-cubemap"},
    {FindingId::LaunchInvalid, "launch-invalid", "mistake-launch-invalid", {BlamesArguments}},
    {FindingId::FetchFunctionMismatch, "fetch-function-mismatch", "mistake-fetch-function-mismatch"},
    {FindingId::FetchTypeMismatch, "fetch-type-mismatch", "mistake-fetch-type-mismatch"},
    {FindingId::DataTypeMismatch, "data-type-mismatch", "mistake-data-type-mismatch",
     {SpoilsContents, BlamesChannels}},
    {FindingId::AddressModeIgnored, "address-mode-ignored", "mistake-address-mode-ignored"},
    {FindingId::FilterIgnored, "filter-ignored", "mistake-filter-ignored"},
    {FindingId::BorderBleedsInto1D, "border-bleeds-into-1d", "mistake-border-bleeds-into-1d"},
    {FindingId::MipLevelClamped, "mip-level-clamped", "mistake-mip-level-clamped"},
    {FindingId::GradientsInTexels, "gradients-in-texels", "mistake-gradients-in-texels", {BlamesArguments}},
    {FindingId::HalfTexelOffset, "half-texel-offset", "mistake-half-texel-offset", {BlamesArguments}},
    {FindingId::CoordsNotNormalized, "coords-not-normalized", "mistake-coords-not-normalized", {BlamesArguments}},
    {FindingId::CoordsLookNormalized, "coords-look-normalized", "mistake-coords-look-normalized", {BlamesArguments}},
    {FindingId::IndexOutOfRange, "index-out-of-range", "mistake-index-out-of-range",
     {BlamesArguments, BlamesGuard, GuardMayFix}},
    {FindingId::LayerOutOfRange, "layer-out-of-range", "mistake-layer-out-of-range", {BlamesArguments}},
    {FindingId::AllZero, "all-zero", "mistake-all-zero", {Symptom, OnlyDescribes, AboutContents}},
    {FindingId::AllConstant, "all-constant", "mistake-all-constant", {Symptom, OnlyDescribes, AboutContents}},
    {FindingId::NonFinite, "non-finite", "mistake-non-finite", {Symptom, OnlyDescribes, AboutContents}},
    {FindingId::CopyExtentMismatch, "copy-extent-mismatch", "mistake-copy-extent-mismatch",
     {SpoilsContents, BlamesCopyArguments, CopyMayFix}},
    {FindingId::CopyPitchMismatch, "copy-pitch-mismatch", "mistake-copy-pitch-mismatch",
     {SpoilsContents, BlamesCopyArguments, CopyMayFix}},
    {FindingId::SizeInBytesMismatch, "size-in-bytes-mismatch", "mistake-size-in-bytes-mismatch", {SpoilsContents}},
    {FindingId::TooFewThreads, "too-few-threads", "mistake-too-few-threads"},
    {FindingId::GuardOffByOne, "guard-off-by-one", "lab1-asked"},
    {FindingId::HostPointerOnDevice, "host-pointer-on-device", "lab3-host-pointers", {SpoilsContents, MayFaultCard}},
    {FindingId::LayersNeedEqualLength, "layers-need-equal-length", "lab3-unequal-layers"},
    {FindingId::PitchIgnored, "pitch-ignored", "lab4-width", {SpoilsContents, BlamesPointer}},
    {FindingId::PointerTypeMismatch, "pointer-type-mismatch", "lab5-asked", {MayFaultCard, CopyMayFix}},
    {FindingId::SharedOutOfBounds, "shared-out-of-bounds", "lab5-hazards", {MayFaultCard, BlamesGuard}},
    {FindingId::SharedRace, "shared-race", "lab5-hazards"},
    {FindingId::SharedUnwritten, "shared-unwritten", "lab5-unwritten"},
    {FindingId::WeightError, "weight-error", "filter-precision", {OnlyDescribes}},
    {FindingId::SlicesBlend, "slices-blend", "volume", {OnlyDescribes}},
    {FindingId::EffectiveValue, "effective-value", "first-channel", {OnlyDescribes}},
    {FindingId::ChannelsDropped, "channels-dropped", "first-channel", {OnlyDescribes}},
    {FindingId::UniformTexels, "uniform-texels", "flat-region", {OnlyDescribes}},
    {FindingId::ModelApproximate, "model-approximate", "anisotropy"},
    {FindingId::KeyIgnored, "key-ignored", "unused-key", {AboutFile}},
    {FindingId::FetchAssumed, "fetch-assumed", "captured", {AboutFile}},
    {FindingId::DataReadAs, "data-read-as", "", {AboutFile}},
    {FindingId::WorksByLuck, "works-by-luck", "lab4-lucky"},
    {FindingId::DynamicSharedUnused, "dynamic-shared-unused", "lab5-hazards"},
    {FindingId::CudaError, "cuda-error", ""},
    {FindingId::HandleNull, "handle-null", "", {MayFaultCard}},
    {FindingId::HandleDestroyed, "handle-destroyed", "", {MayFaultCard}},
    {FindingId::MemoryFreed, "memory-freed", "", {MayFaultCard}},
    {FindingId::SurfaceUnavailable, "surface-unavailable", "mistake-surface-unavailable"},
    {FindingId::SurfaceXInElements, "surface-x-in-elements", "mistake-surface-x-in-elements",
     {MayFaultCard, BlamesArguments}},
    {FindingId::SurfaceMisaligned, "surface-misaligned", "mistake-surface-misaligned", {MayFaultCard}},
    {FindingId::SurfaceTrap, "surface-trap", "mistake-surface-trap", {MayFaultCard, BlamesArguments, GuardMayFix}},
    {FindingId::SurfaceValueUnconverted, "surface-value-unconverted", "mistake-surface-value-unconverted"},
    {FindingId::SurfaceXStopsShort, "surface-x-stops-short", "surface-quarter-row", {SpoilsContents, BlamesArguments}},
    {FindingId::SurfaceOutOfRange, "surface-out-of-range", "surface-read", {OnlyDescribes}},
    {FindingId::SurfaceWritesOverlap, "surface-writes-overlap", "surface-clamp"},
    {FindingId::SurfaceFlagMissing, "surface-flag-missing", "surface-clamp"},
    {FindingId::SurfaceLevelsStale, "surface-levels-stale", "surface-mipmaps"},
    {FindingId::SizeAxesSwapped, "size-axes-swapped", "mistake-size-axes-swapped"},
    {FindingId::CoordsCountScalars, "coords-count-scalars", "mistake-coords-count-scalars", {BlamesArguments}},
    {FindingId::PartNeverRead, "part-never-read", "quarter-read", {OnlyDescribes}},
    {FindingId::ResizeShifted, "resize-shifted", "shifted-resize", {BlamesArguments}},
    {FindingId::LookupEndsFlat, "lookup-ends-flat", "flat-ends", {BlamesArguments}},
    {FindingId::BorderBlendsEdge, "border-blends-edge", "fading-edge"},
    {FindingId::CoordinatePrecision, "coordinate-precision", "coordinate-precision"},
    {FindingId::ResultRounding, "result-rounding", "result-precision", {OnlyDescribes}},
    {FindingId::CallInvalid, "call-invalid", "", {CopyMayFix}},
    {FindingId::OutOfBounds, "out-of-bounds", "",
     {SpoilsContents, MayFaultCard, BlamesGuard, GuardMayFix, CopyMayFix}},
    {FindingId::DevicePointerOnHost, "device-pointer-on-host", ""},
    {FindingId::AccessMisaligned, "access-misaligned", "", {MayFaultCard, BlamesPointer}},
    {FindingId::MemoryUnfilled, "memory-unfilled", "", {AboutContents, SpoilsContents}},
    {FindingId::PaddingRead, "padding-read", "", {AboutContents, BlamesGuard, GuardMayFix}},
    {FindingId::GlobalRace, "global-race", ""},
    {FindingId::FetchOfWritten, "fetch-of-written", ""},
    {FindingId::BarrierDivergent, "barrier-divergent", "", {MayFaultCard}},
    {FindingId::DescriptorUncleared, "descriptor-uncleared", "", {MayFaultCard}},
    {FindingId::PrintfLost, "printf-lost", ""},
    {FindingId::PrintfFormat, "printf-format", ""},
    {FindingId::DivisionByZero, "division-by-zero", ""},
    {FindingId::CompileError, "compile-error", "", {MayFaultCard, KeepsFirstLetter}},
    {FindingId::NotCovered, "not-covered", "", {MayFaultCard, StopsProgram, KeepsFirstLetter}},
    {FindingId::ProgramCrashed, "program-crashed", "", {MayFaultCard}},
    {FindingId::LimitReached, "limit-reached", "", {MayFaultCard, StopsProgram}},
    {FindingId::TextureReference, "texture-reference", ""},
    {FindingId::DiffersFromGpu, "differs-from-gpu", ""},
    {FindingId::MissingWait, "missing-wait", ""},
    {FindingId::ValueUnset, "value-unset", "", {MayFaultCard}},
    {FindingId::RowOverrun, "row-overrun", "", {BlamesGuard}},
    {FindingId::SharedArraysOverlap, "shared-arrays-overlap", ""},
    {FindingId::ArgumentTypeMismatch, "argument-type-mismatch", "", {MayFaultCard}},
    {FindingId::BindingReplaced, "binding-replaced", ""},
    {FindingId::AllowanceUnknown, "allowance-unknown", ""},
});
// clang-format on
} // namespace finding_table
using finding_table::findingIds;
static_assert(describesEveryValue(findingIds), "each value needs a row, in the same order");

} // namespace

std::span<const FindingInfo> allFindingIds() { return findingIds; }

std::string_view keyOf(FindingId id) { return rowOf(findingIds, id).key; }

bool has(FindingId id, Trait trait) { return rowOf(findingIds, id).traits.contains(trait); }

} // namespace texelscope
