#pragma once

#include <cstdint>
#include <initializer_list>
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
    FetchOfWritten, BarrierDivergent, DescriptorUncleared, PrintfLost, PrintfFormat, DivisionByZero,
    CompileError, NotCovered, ProgramCrashed,
    LimitReached, TextureReference, DiffersFromGpu,
    MissingWait, ValueUnset, RowOverrun, SharedArraysOverlap, ArgumentTypeMismatch, BindingReplaced, AllowanceUnknown,
};
// clang-format on

/// What holds for every finding with an id.
enum class Trait : std::uint8_t {
    Symptom,          ///< it tells what the samples are like, and not why
    AboutFile,        ///< it tells how a scenario's file was read
    OnlyDescribes,    ///< as a note, it says only what a texture is like, so a program's is not shown unasked
    AboutContents,    ///< a value is wrong or missing
    SpoilsContents,   ///< it can be why
    MayFaultCard,     ///< so the program is not sent to a GPU unasked
    StopsProgram,     ///< as a fault, it is why the run ended early
    KeepsFirstLetter, ///< its message may start with a name
    BlamesChannels,   ///< this and the next four say which lines above a program's finding are related to it
    BlamesArguments,
    BlamesCopyArguments,
    BlamesPointer,
    BlamesGuard,
    GuardMayFix, ///< this and the next say which patches are tried
    CopyMayFix,
};

class Traits {
public:
    constexpr Traits() = default;
    constexpr Traits(std::initializer_list<Trait> traits) {
        for (const Trait trait : traits) bits_ |= bitOf(trait);
    }
    [[nodiscard]] constexpr bool contains(Trait trait) const { return (bits_ & bitOf(trait)) != 0; }

private:
    static constexpr std::uint32_t bitOf(Trait trait) { return 1U << static_cast<unsigned>(trait); }
    std::uint32_t bits_ = 0;
};

struct FindingInfo {
    FindingId id;
    std::string_view key;     ///< scripts rely on it, so it never changes
    std::string_view example; ///< a preset that raises it; empty where that takes a data file, a real program or a GPU
    Traits traits;
};

std::span<const FindingInfo> allFindingIds();
std::string_view keyOf(FindingId id);
bool has(FindingId id, Trait trait);
inline bool isSymptom(FindingId id) { return has(id, Trait::Symptom); }

} // namespace texelscope
