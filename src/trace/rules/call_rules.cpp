#include "base/enum_table.hpp"
#include "trace/rules/fact_rules.hpp"

namespace texelscope::rules {

namespace {

using Reason = seen::BadArgument::Reason;

struct ArgumentRule {
    Reason id;
    std::string_view cause; ///< it may name {operand}, {given}, {limit} and {member}
    FindingId finding = FindingId::CallInvalid;
    bool mayFollow = false;
};

constexpr auto argumentRules = std::to_array<ArgumentRule>({
    {Reason::NullResult, "{operand} is a null pointer. Pass the address of a variable, with &"},
    {Reason::PointerForItsAddress,
     "it is given a pointer's value, where it needs the pointer's address. Put & before the pointer"},
    {Reason::NullPointer,
     "{operand} is a null pointer. If cudaMalloc was to set it, check that the call ran, that it succeeded, and that "
     "it was given this variable's address and not a copy's",
     FindingId::CallInvalid, true},
    {Reason::UnsetPointer,
     "{operand} was never given a value. If cudaMalloc was to set it, check that the call ran, that it succeeded, and "
     "that it was given this variable's address and not a copy's",
     FindingId::CallInvalid, true},
    {Reason::WildPointer, "{operand} points far outside every block of device memory"},
    {Reason::FreedPointer, "{operand} points to memory that has been freed", FindingId::MemoryFreed},
    {Reason::ArrayForPointer, "{operand} is a cudaArray_t, which is a handle and not the address of the texels. Arrays "
                              "have calls of their own, such as cudaMemcpy2DToArray and cudaFreeArray"},
    {Reason::UnsetArray, "{operand} was never set to an array", FindingId::CallInvalid, true},
    {Reason::PointerForArray, "{operand} is not an array; memory from cudaMalloc cannot stand for one"},
    {Reason::FreedArray, "{operand} is an array that has been freed", FindingId::MemoryFreed},
    {Reason::MipmapForArray, "{operand} is a mipmapped array"},
    {Reason::ArrayForMipmap, "{operand} is not a mipmapped array"},
    {Reason::FreedTwice,
     "this memory has been freed already. If a destructor frees it, its object was copied, as passing one to a kernel "
     "does",
     FindingId::MemoryFreed},
    {Reason::FreedByReset, "cudaDeviceReset has freed this memory already, so this call does nothing",
     FindingId::MemoryFreed},
    {Reason::NotFromCuda, "CUDA did not allocate this memory. What came from malloc or new goes to free or delete"},
    {Reason::NotPinned, "this block is the device's, so it goes to cudaFree"},
    {Reason::Pinned, "this block is pinned host memory, so it goes to cudaFreeHost"},
    {Reason::ManagedInStream, "this block is managed memory, so it goes to cudaFree"},
    {Reason::InsideBlock, "its argument is not the start of the block"},
    {Reason::NoBytes, "the size is 0"},
    {Reason::PastBlock, "it names {given} bytes, and the memory has {limit} from that pointer on"},
    {Reason::NotManaged,
     "this is not managed memory. The call is only for what cudaMallocManaged gave, and for __managed__ variables"},
    {Reason::PartOfBlock,
     "it names {given} bytes, and only a whole allocation can be attached. Give 0, or all {limit}"},
    {Reason::AttachedToDefaultStream,
     "cudaMemAttachSingle needs a stream from cudaStreamCreate, and not the default one"},
    {Reason::ResultSize, "it is told that the result has {given} bytes, and this attribute's are ints, of 4 bytes"},
    {Reason::RegisteredTwice, "some or all of this memory is registered already"},
    {Reason::RegistersCudaMemory,
     "CUDA allocated this memory itself. Only the host's own, as from malloc or new, can be registered"},
    {Reason::NotRegistered, "cudaHostRegister was not given this pointer"},
    {Reason::NotMapped,
     "{operand} is the host's memory, where the device's is wanted. Allocate it with cudaHostAlloc, or register it",
     FindingId::HostPointerOnDevice},
    {Reason::NotPinnedOnHost, "{operand} must be pinned memory of the host, from cudaHostAlloc or cudaHostRegister"},
    {Reason::TextureOverHost,
     "{operand} is the host's memory, where the device's is wanted. Copy the data into memory from cudaMalloc",
     FindingId::HostPointerOnDevice},
    {Reason::NoWidth, "the width is 0"},
    {Reason::NoSuchLevel, "it asks for level {given}, and the array has levels 0 to {limit}"},
    {Reason::UnsetChannels,
     "the channel descriptor, or part of it, was never set. Assign it the result of cudaCreateChannelDesc",
     FindingId::ChannelUnset},
    {Reason::NoSuchChannelKind, "the channel descriptor's kind is {given}, which CUDA does not have",
     FindingId::ChannelInvalid},
    {Reason::NoTexelFormat,
     "the channel descriptor is that of no texel. A texel has 1, 2 or 4 channels of 8, 16 or 32 bits",
     FindingId::ChannelInvalid},
    {Reason::NoSuchDevice, "it names device {given}, and the model has only device 0"},
    {Reason::OwnPeer, "it names the device as its own peer, and the model has no other"},
    {Reason::NoSuchBusId,
     "no device has that address on the bus. The model has only the one that cudaDeviceGetPCIBusId gives"},
    {Reason::ShortBuffer, "the text needs {limit} bytes, and the buffer is said to have {given}"},
    {Reason::NoSuchLimit, "the modelled card does not have that limit"},
    {Reason::LimitInUse,
     "a kernel has used {member} already, which fixes its size. Set the limit before the first launch"},
    {Reason::OverLimit, "{member} is {given}, and the most that it can be is {limit}"},
    {Reason::NotPositive, "{member} is {given}, and it must be more than 0"},
    {Reason::Negative, "{member} is {given}, and it cannot be negative"},
    {Reason::NoSuchAttribute, "CUDA has no attribute of that number"},
    {Reason::UnknownFlags,
     "its flags are {given}, which is not made of the constants that it takes. Their names start with {member}"},
    {Reason::FlagsNotZero, "its flags are {given}, and they must be 0"},
    {Reason::ManagedFlags,
     "its flags are {given}, and they must be cudaMemAttachGlobal or cudaMemAttachHost. Leave them out for the first"},
    {Reason::AttachFlags,
     "its flags are {given}, and they must be one of cudaMemAttachGlobal, cudaMemAttachHost and cudaMemAttachSingle"},
    {Reason::TwoSchedules, "its flags are {given}, which has more than one of the cudaDeviceSchedule constants"},
    {Reason::TimedInterprocess, "cudaEventInterprocess needs cudaEventDisableTiming too"},
    {Reason::ExternalOutsideGraph, "{member} is only for a stream that is being captured into a graph"},
    {Reason::NullFunction, "the function to call is a null pointer"},
    {Reason::TooMuchShared, "it asks for {given} bytes of shared memory, and a block can have {limit}"},
    {Reason::NoThreads, "the block size is {given}"},
    {Reason::NoSuchKernel, "the function is no kernel"},
    {Reason::NoSuchSymbol, "the symbol is no __device__ or __constant__ variable. Pass the variable itself: with no &, "
                           "no quotes and no cast"},
    {Reason::NoSuchStream, "the stream was never created, or has been destroyed"},
    {Reason::NoSuchEvent, "the event was never created, or has been destroyed"},
    {Reason::DefaultStreamDestroyed,
     "this is a default stream, which cannot be destroyed. Only one from cudaStreamCreate can"},
    {Reason::StreamAfterReset, "cudaDeviceReset has destroyed the stream. Create it again after the reset"},
    {Reason::EventAfterReset, "cudaDeviceReset has destroyed the event. Create it again after the reset"},
    {Reason::DestroyedByReset,
     "cudaDeviceReset has destroyed this already. Destroy it before the reset, or not at all"},
    {Reason::NoStreamAttribute, "the attribute is {given}, which is not one that a stream has"},
    {Reason::HitRatio, "hitRatio must lie between 0 and 1"},
    {Reason::PersistingMisses, "missProp cannot be cudaAccessPropertyPersisting"},
    {Reason::UntimedEvent, "{operand} was created with cudaEventDisableTiming"},
    {Reason::UnrecordedEvent, "{operand} was never recorded"},
    {Reason::NoSuchTextureReference, "it is given no texture reference"},
    {Reason::NoSuchSurfaceReference, "it is given no surface reference"},
    {Reason::NoSuchObject, "the handle is that of no live object"},
    {Reason::SurfaceForTexture, "the handle is a surface object's, and the call is for a texture object"},
    {Reason::TextureForSurface, "the handle is a texture object's, and the call is for a surface object"},
    {Reason::NullTextureDesc, "the cudaTextureDesc is a null pointer. Pass one, even if it is all zeros"},
    {Reason::NoSuchChoice, "{member} is {given}, which is none of its values"},
    {Reason::UnsetResourceType, "resType says that the resource is an array, as it does when it is left at 0, but this "
                                "is device memory. Set resType"},
    {Reason::SurfaceWithoutArray, "a surface needs an array, or one level of a mipmapped array",
     FindingId::SurfaceUnavailable},
    {Reason::SurfaceOfBlocks, "a block-compressed array cannot have a surface", FindingId::SurfaceUnavailable},
    {Reason::UnlistedTexture, "the model refuses the set-up"},
    {Reason::NeitherArrayNorPointer, "exactly one of {member}Array and {member}Ptr must be set, and neither is",
     FindingId::CallInvalid, true},
    {Reason::ArrayAndPointer, "exactly one of {member}Array and {member}Ptr must be set, and both are"},
});
static_assert(describesEveryValue(argumentRules), "each value needs a row, in the same order");

struct LaunchCause {
    std::string text;
    Hint hint = Hint::None;
};

LaunchCause causeOf(const seen::RefusedLaunch& fact) {
    const auto& [launch, budget, isUnnoticed] = fact;
    const std::string block = fmt::to_string(fmt::join(launch.block, " x "));
    const std::string grid = fmt::to_string(fmt::join(launch.grid, " x "));
    const std::vector<LaunchFault> faults = judgeLaunch(launch, budget);
    if (faults.empty())
        return {fmt::format("its shape is one that CUDA has, so look at its {} of dynamic shared memory, and at the "
                            "kernel's registers and __launch_bounds__",
                            bytesText(budget.sharedBytes))};
    using enum LaunchFault::Kind;
    switch (faults[0].kind) {
    case EmptyBlock: return {fmt::format("its block is {} threads, and no side may be 0", block)};
    case EmptyGrid:
        return {
            fmt::format(
                "its grid is {} blocks, and no side may be 0. Round up when you divide: (n + threads - 1) / threads",
                grid),
            Hint::GridRoundedDown};
    case BlockTooLong:
    case BlockTooLarge:
        if (launchIsValid({launch.grid, launch.block}))
            return {fmt::format("its block is {} threads, and a block can have {} in all and {} along z. The two would "
                                "fit the other way round: the grid comes first",
                                block, launch_limits::threadsInBlock, launch_limits::block[2]),
                    Hint::GridAndBlockSwapped};
        return {fmt::format("its block is {} threads, and a block can have {} in all and {} along z", block,
                            launch_limits::threadsInBlock, launch_limits::block[2])};
    case GridTooLong:
        return {fmt::format("its grid is {} blocks, and a grid can be {}", grid, describe(launch_limits::grid))};
    case OverLaunchBounds:
        return {fmt::format("its block has {} threads, and the kernel's __launch_bounds__ allows {}",
                            texelCount(launch.block), budget.mostThreads)};
    case TooMuchShared: break;
    }
    return {
        fmt::format("it asks for {} of shared memory, and a block can have {} unless cudaFuncSetAttribute allows more",
                    bytesText(budget.sharedBytes), budget.mostSharedBytes)};
}

std::string leftoversText(const std::vector<std::string>& members) {
    constexpr std::size_t mostNamed = 3;
    if (members.size() == 1) return fmt::format("{} holds leftovers", members[0]);
    if (members.size() <= mostNamed) return fmt::format("{} hold leftovers", fmt::join(members, ", "));
    return fmt::format("{} and {} more members hold leftovers", fmt::join(std::span(members).first(mostNamed), ", "),
                       members.size() - mostNamed);
}

} // namespace

Ruling rule(const seen::BadArgument& fact, const Context& context) {
    const ArgumentRule& row = rowOf(argumentRules, fact.reason);
    Finding finding = failedCall(context, row.finding,
                                 fmt::format(fmt::runtime(row.cause), fmt::arg("operand", nameOf(fact.operand)),
                                             fmt::arg("given", fact.given), fmt::arg("limit", fact.limit),
                                             fmt::arg("member", fact.member)));
    finding.mayFollow = row.mayFollow;
    if (fact.reason == Reason::FreedByReset || fact.reason == Reason::DestroyedByReset)
        finding.severity = Severity::Note;
    if (fact.reason == Reason::FreedTwice || fact.reason == Reason::FreedByReset)
        finding.related = {{fact.memory.freedAt, "it is first freed here"}};
    else if (fact.reason == Reason::StreamAfterReset || fact.reason == Reason::EventAfterReset ||
             fact.reason == Reason::DestroyedByReset)
        finding.related = {{fact.memory.freedAt, "the device is reset here"}};
    else if (row.finding == FindingId::MemoryFreed) finding.related = {freeingOf(fact.memory)};
    finding.related.push_back(originOf(fact.memory));
    return finding;
}

Ruling rule(const seen::ArgumentOnDevice& fact, const Context& context) {
    return error(FindingId::DevicePointerOnHost,
                 "{} of {} lies in device memory, which the host cannot touch, so the program crashes. Use a variable "
                 "on the host, and copy its value to the device",
                 nameOf(fact.operand), context.observation.call);
}

Ruling rule(const seen::OutOfMemory& fact, const Context& context) {
    return failedCall(context, FindingId::CallInvalid,
                      fmt::format("it asks for {}, and the modelled card has {} GiB in all", bytesText(fact.bytes),
                                  fact.totalBytes >> 30))
        .adding(fact.bytes > tooLarge ? "A size this large comes from a negative number, or from an int that overflowed"
                                      : "");
}

Ruling rule(const seen::HugeArray& fact, const Context& context) {
    return failedCall(context, FindingId::CallInvalid,
                      fmt::format("the extent is {}, which comes from a negative number or one that was never set",
                                  describe(fact.size)));
}

Ruling rule(const seen::UnclearedDescriptor& fact, const Context& context) {
    using enum seen::UnclearedDescriptor::Type;
    if (fact.type == Texture)
        return error(FindingId::DescriptorUncleared,
                     "the cudaTextureDesc was never cleared, so {}. With a GPU the call then fails or changes the "
                     "texture at random; here they count as 0. Declare it with = {{}}",
                     leftoversText(fact.members))
            .with(Hint::UnclearedTextureDesc);
    return failedCall(context, FindingId::DescriptorUncleared,
                      fact.type == Resource
                          ? fmt::format("the cudaResourceDesc was never cleared, and its {} was never set",
                                        fmt::join(fact.members, ", "))
                          : "the cudaMemcpy3DParms was never cleared, so the members that are not set hold leftovers. "
                            "Declare it with = {}")
        .with(fact.type == Resource ? Hint::UnclearedResourceDesc : Hint::UnclearedMemcpy3DParms);
}

Ruling rule(const seen::RefusedLaunch& fact, const Context& context) {
    const auto [cause, hint] = causeOf(fact);
    return failedCall(context, FindingId::LaunchInvalid, cause)
        .adding(fact.isUnnoticed ? "The kernel never runs, and the program does not notice: only cudaGetLastError "
                                   "reports this, and a synchronize does not"
                                 : "")
        .with(hint);
}

Ruling rule(const seen::UnusedDynamicShared& fact, const Context& /*context*/) {
    return note(FindingId::DynamicSharedUnused,
                "the launch asks for {} of dynamic shared memory, and no thread uses it. Only an extern __shared__ "
                "array needs that third argument",
                bytesText(fact.bytes));
}

Ruling rule(const seen::VariablePassed& fact, const Context& /*context*/) {
    return error(FindingId::HostPointerOnDevice,
                 "the host passes the address of the device variable {0}. With a GPU that is the address of the host's "
                 "own copy, so the kernel fails there. Name {0} inside the kernel, or ask cudaGetSymbolAddress",
                 fact.variable.name)
        .with({declarationOf(fact.variable)});
}

Ruling rule(const seen::MadeUpAnswer& fact, const Context& /*context*/) {
    using enum seen::MadeUpAnswer::Kind;
    switch (fact.kind) {
    case KernelAttributes:
        return note(
            FindingId::DiffersFromGpu,
            "nvcc decides a kernel's registers and local memory, so those two attributes are only typical ones");
    case Occupancy:
        return note(FindingId::DiffersFromGpu, "this occupancy leaves out the registers, which nvcc decides");
    case ElapsedTime: break;
    }
    return note(FindingId::DiffersFromGpu,
                "this time is not a GPU's. It counts a microsecond for each call and a nanosecond for each thread, so "
                "that it is the same in every run");
}

} // namespace texelscope::rules
