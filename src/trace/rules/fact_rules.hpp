#pragma once

// A rule for each kind of fact, so that one without its rule does not compile. Only this folder includes this.

#include "base/text.hpp"
#include "trace/observation.hpp"
#include "trace/rules/draft.hpp"

#include <fmt/ranges.h>

namespace texelscope::rules {

/// What a rule may ask beside its fact.
struct Context {
    const Observation& observation;
    bool captured = false; ///< on a GPU, where less is known than on the model
};

/// Empty where the fact turns out to be no mistake. The place, the step and the threads are added afterwards.
using Ruling = std::optional<Finding>;

// call_rules.cpp
Ruling rule(const seen::BadArgument& fact, const Context& context);
Ruling rule(const seen::ArgumentOnDevice& fact, const Context& context);
Ruling rule(const seen::OutOfMemory& fact, const Context& context);
Ruling rule(const seen::HugeArray& fact, const Context& context);
Ruling rule(const seen::UnclearedDescriptor& fact, const Context& context);
Ruling rule(const seen::RefusedLaunch& fact, const Context& context);
Ruling rule(const seen::UnusedDynamicShared& fact, const Context& context);
Ruling rule(const seen::VariablePassed& fact, const Context& context);
Ruling rule(const seen::MadeUpAnswer& fact, const Context& context);

// transfer_rules.cpp
Ruling rule(const seen::FaultyTransfer& fact, const Context& context);
Ruling rule(const seen::EmptyCopy& fact, const Context& context);
Ruling rule(const seen::CopiedRowPointers& fact, const Context& context);
Ruling rule(const seen::MisplacedRows& fact, const Context& context);
Ruling rule(const seen::WidthInElements& fact, const Context& context);
Ruling rule(const seen::ShortRows& fact, const Context& context);

// descriptor_rules.cpp
Ruling rule(const seen::EmptyTexture& fact, const Context& context);
Ruling rule(const seen::TextureWidthInBytes& fact, const Context& context);
Ruling rule(const seen::EndlessTexture& fact, const Context& context);
Ruling rule(const seen::WrongTexturePitch& fact, const Context& context);
Ruling rule(const seen::ReferenceDeclared& fact, const Context& context);
Ruling rule(const seen::BindingReplaced& fact, const Context& context);

// access_rules.cpp
Ruling rule(const seen::Overrun& fact, const Context& context);
Ruling rule(const seen::WildAccess& fact, const Context& context);
Ruling rule(const seen::HostMemoryAccess& fact, const Context& context);
Ruling rule(const seen::RowsAsPointers& fact, const Context& context);
Ruling rule(const seen::ArrayHandleAccess& fact, const Context& context);
Ruling rule(const seen::FreedAccess& fact, const Context& context);
Ruling rule(const seen::PaddingAccess& fact, const Context& context);
Ruling rule(const seen::UnfilledRead& fact, const Context& context);
Ruling rule(const seen::ConstantWritten& fact, const Context& context);
Ruling rule(const seen::UnsetConstantRead& fact, const Context& context);
Ruling rule(const seen::MisalignedAccess& fact, const Context& context);
Ruling rule(const seen::SharedOverrun& fact, const Context& context);
Ruling rule(const seen::UnwrittenSharedRead& fact, const Context& context);
Ruling rule(const seen::BadHandle& fact, const Context& context);
Ruling rule(const seen::SurfaceAccessFault& fact, const Context& context);
Ruling rule(const seen::DoubleIntoSurface& fact, const Context& context);

// race_rules.cpp
Ruling rule(const seen::Race& fact, const Context& context);
Ruling rule(const seen::FetchRace& fact, const Context& context);
Ruling rule(const seen::DynamicArraysOverlap& fact, const Context& context);

// wait_rules.cpp
Ruling rule(const seen::MissingWait& fact, const Context& context);

// variable_rules.cpp
Ruling rule(const seen::IndexOutside& fact, const Context& context);
Ruling rule(const seen::UnsetValue& fact, const Context& context);
Ruling rule(const seen::WrongArgumentType& fact, const Context& context);

// thread_rules.cpp
Ruling rule(const seen::MissingLanes& fact, const Context& context);
Ruling rule(const seen::SplitBarrier& fact, const Context& context);
Ruling rule(const seen::SkippedBarrier& fact, const Context& context);
Ruling rule(const seen::ThreadCrash& fact, const Context& context);
Ruling rule(const seen::DivisionByZero& fact, const Context& context);
Ruling rule(const seen::HostFunctionCalled& fact, const Context& context);
Ruling rule(const seen::UnknownConversion& fact, const Context& context);
Ruling rule(const seen::OutputLost& fact, const Context& context);

// host_rules.cpp
Ruling rule(const seen::HostAccess& fact, const Context& context);
Ruling rule(const seen::UnfilledOnHost& fact, const Context& context);
Ruling rule(const seen::HostCrash& fact, const Context& context);
Ruling rule(const seen::UnconfiguredLaunch& fact, const Context& context);
Ruling rule(const seen::Uncovered& fact, const Context& context);
Ruling rule(const seen::Stopped& fact, const Context& context);
Ruling rule(const seen::CheckCutShort& fact, const Context& context);
Ruling rule(const seen::TraceLost& fact, const Context& context);

// capture_rules.cpp
Ruling rule(const seen::StaleHandle& fact, const Context& context);
Ruling rule(const seen::SurfaceWidthDiffers& fact, const Context& context);
Ruling rule(const seen::EarlierKernelFailed& fact, const Context& context);
Ruling rule(const seen::UnexplainedFailure& fact, const Context& context);
Ruling rule(const seen::MissingPtx& fact, const Context& context);

// wording.cpp has what the families share.

/// An error that starts "cudaMemcpy fails with cudaErrorInvalidValue: ".
Draft failedCall(const Context& context, FindingId id, std::string_view cause);

/// "the source", "its second argument".
std::string_view nameOf(seen::Operand operand);
std::string_view nameOfVariable(const SeenMemory& memory);
/// "reads", "atomically changes".
std::string_view verbOf(Use use);
/// "3 bytes past the end of", "4 bytes before the start of".
std::string distanceOutside(const SeenMemory& memory, std::int64_t offset);

/// Whether an offset that is too large would fit if it had not been multiplied by the size of the pointer's type.
bool looksLikeByteOffset(std::int64_t offset, std::size_t elementBytes, std::size_t room);
constexpr std::string_view byteOffsetAdvice =
    "The pointer seems to have been moved by a number of bytes, but a typed pointer counts in elements. Cast it to "
    "char* before you add, or add a number of elements";

/// Where the memory comes from. Its place is empty where that is not known, and such a remark is not shown.
Remark originOf(const SeenMemory& memory);
Remark declarationOf(const SeenMemory& variable);
Remark freeingOf(const SeenMemory& memory);
Remark launchOf(const Context& context);

} // namespace texelscope::rules
