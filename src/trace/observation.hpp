#pragma once

#include "trace/facts/calls.hpp"
#include "trace/facts/capture.hpp"
#include "trace/facts/host.hpp"
#include "trace/facts/kernels.hpp"
#include "trace/facts/streams.hpp"
#include "trace/facts/variables.hpp"

#include <filesystem>
#include <functional>
#include <variant>

namespace texelscope {

/// Each place keeps its first few events. The last of those then counts the rest.
struct Occasion {
    Place place;
    std::uint64_t step = 0;
    std::uint64_t times = 1;
    bool operator==(const Occasion&) const = default;
};

// clang-format off
using Fact = std::variant<
    seen::BadArgument, seen::ArgumentOnDevice, seen::OutOfMemory, seen::HugeArray, seen::UnclearedDescriptor,
    seen::FaultyTransfer, seen::EmptyCopy, seen::CopiedRowPointers, seen::MisplacedRows, seen::WidthInElements,
    seen::ShortRows, seen::EmptyTexture, seen::TextureWidthInBytes, seen::EndlessTexture, seen::WrongTexturePitch, seen::ReferenceDeclared,
    seen::RefusedLaunch, seen::UnusedDynamicShared, seen::VariablePassed, seen::MadeUpAnswer,

    seen::Overrun, seen::WildAccess, seen::HostMemoryAccess, seen::ArrayHandleAccess, seen::FreedAccess,
    seen::PaddingAccess, seen::UnfilledRead, seen::ConstantWritten, seen::UnsetConstantRead, seen::MisalignedAccess,
    seen::DivisionByZero, seen::HostFunctionCalled, seen::UnknownConversion, seen::SharedOverrun, seen::UnwrittenSharedRead, seen::DynamicArraysOverlap, seen::Race,
    seen::FetchRace, seen::MissingLanes, seen::SplitBarrier, seen::SkippedBarrier, seen::BadHandle,
    seen::SurfaceAccessFault, seen::DoubleIntoSurface, seen::ThreadCrash, seen::OutputLost,

    seen::HostAccess, seen::UnfilledOnHost, seen::HostCrash, seen::UnconfiguredLaunch, seen::Uncovered, seen::Stopped,
    seen::TraceLost,

    seen::StaleHandle, seen::SurfaceWidthDiffers, seen::EarlierKernelFailed, seen::UnexplainedFailure,
    seen::MissingPtx,
    seen::RowsAsPointers, seen::IndexOutside, seen::UnsetValue, seen::MissingWait, seen::BindingReplaced,
    seen::WrongArgumentType, seen::CheckCutShort>;
// clang-format on

/// Something that the emulator or a capture saw. It has no severity and no words: trace/rules gives it those.
struct Observation {
    Fact fact;
    Occasion when;
    std::string call;   ///< that was running
    std::string status; ///< with which that call or the kernel failed; empty if it did not
    std::optional<Culprits> threads;
    Place launchedAt;              ///< of those threads' kernel
    std::vector<CallStack> memory; ///< where the blocks and variables were made that its call or kernel was given
};

void forEachPlace(Observation& observation, const std::function<void(Place&)>& visit);

// Observations pass from a run to `check` in a file that does not last, so their types can change freely.
void saveObservations(std::span<const Observation> observations, const std::filesystem::path& folder);
/// A file that is not there reads as empty.
std::vector<Observation> loadObservations(const std::filesystem::path& folder);

} // namespace texelscope
