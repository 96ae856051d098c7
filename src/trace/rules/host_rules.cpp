#include "trace/rules/fact_rules.hpp"
#include "trace/rules/observed.hpp"

#include <cstring>

namespace texelscope::rules {

namespace {

Remark allocationAt(const Place& place) { return {place, "the memory is allocated here"}; }

Finding outsideBlock(const seen::HostAccess& fact, std::string_view verb) {
    const SeenMemory& memory = fact.memory;
    if (memory.kind == SeenMemory::Kind::Unknown)
        return error(FindingId::OutOfBounds, "the host {} far outside every block that it has allocated", verb);
    const std::string distance = distanceOutside(memory, fact.access.offset);
    if (memory.kind == SeenMemory::Kind::Block)
        return error(FindingId::OutOfBounds, "the host {} {} a block of {}", verb, distance, bytesText(memory.bytes))
            .with({originOf(memory)});
    return error(FindingId::OutOfBounds,
                 "the host {} {} a block of {}. Check the index, and that the size was given in bytes", verb, distance,
                 bytesText(memory.bytes))
        .with({allocationAt(memory.madeAt)});
}

std::string crashText(const seen::HostCrash& fact) {
    using enum seen::HostCrash::Reason;
    switch (fact.reason) {
    case Division: return "the program crashes here: it divides a whole number by zero";
    case Abort:
        return "the program crashes here: it aborts, as a failed assert or an uncaught exception does; its own message "
               "is above";
    case IllegalInstruction:
        return "the program crashes here: it runs past the end of a function that returns no value, or into a trap";
    case Assertion: return fmt::format("the assertion {} fails", fact.condition);
    case FreedTwice: return "this frees a block that was freed before, which ends a program";
    case FreedInside: return "this frees a pointer that is not the start of a block, which ends a program";
    case FreedCudaMemory:
        return "this gives CUDA's memory to free or delete, which crashes a program. It goes to cudaFree, or to "
               "cudaFreeHost if it is pinned";
    case OverrunSpreads: return "the program was stopped here, before the overrun reached other data";
    case BadAccess: break;
    }
    return "the program crashes here: it touches memory that is not its own, through a bad pointer or because its "
           "stack is full";
}

std::string featureText(const seen::Uncovered& fact) {
    using enum seen::Uncovered::Feature;
    switch (fact.feature) {
    case Nv12: return "the NV12 format";
    case ResourceViews: return "resource views";
    case ManySharedVariables: return "a program with over 4,000 shared variables";
    case Named: break;
    }
    return fact.name;
}

std::string stallText(const seen::Stopped& fact, const Context& context) {
    if (!context.observation.threads)
        return fmt::format(
            "the program was stopped here, since it only sleeps or is in a loop that changes nothing. Check "
            "that the loop's condition can become false. If what it waits for will come, raise --max-stall from {}",
            fact.limit);
    return fmt::format("the program was stopped here, since this block does not end. Check that its loops' conditions "
                       "can become false, and that its locks are released. If it waits for a later block, as "
                       "a hand-made grid barrier does, no limit helps, because blocks run in order here: split the "
                       "kernel into two launches. If it only has much work, raise --max-stall from {}",
                       fact.limit);
}

std::string stopText(const seen::Stopped& fact, const Context& context) {
    using enum seen::Stopped::Reason;
    switch (fact.reason) {
    case Time:
        return fmt::format("the program was stopped here after {} s. If this is no endless loop, give it less work or "
                           "raise --max-seconds: the model is far slower than a GPU",
                           fact.limit);
    case Stall: return stallText(fact, context);
    case Memory:
        return fmt::format(
            "the program was stopped here, when it held over {} MiB of memory. If that is expected, raise --max-memory",
            fact.limit);
    case Output:
        return fmt::format("the program was stopped once it had printed {} MiB. A loop that asks again after its input "
                           "has ended does that. If so much is expected, raise --max-output",
                           fact.limit);
    case CudaMemory:
        return fmt::format("the program was stopped here: its CUDA memory would take {} MiB, and "
                           "the limit is {} MiB. Free what is no longer needed, or raise --max-memory",
                           fact.neededMebibytes, fact.limit);
    case Addresses:
        return "the program was stopped here: it holds more blocks of CUDA memory at once than check has addresses "
               "for, which is about 170,000";
    case Interrupted: break;
    }
    return "the program was interrupted here";
}

} // namespace

Ruling rule(const seen::HostAccess& fact, const Context& /*context*/) {
    const bool writes = fact.access.use != Use::Read;
    const std::string_view verb = verbOf(writes ? Use::Write : Use::Read);
    const SeenMemory& memory = fact.memory;
    using enum seen::HostAccess::Reason;
    switch (fact.reason) {
    case DeviceMemory:
        return error(FindingId::DevicePointerOnHost,
                     "the host {} through a device pointer, which crashes a program. Only kernels can touch device "
                     "memory. Copy the values with cudaMemcpy, or allocate with cudaMallocManaged",
                     verb)
            .with({originOf(memory)});
    case DeviceVariable:
        return error(FindingId::DevicePointerOnHost,
                     "the host {} the device variable {}. With a GPU that is a separate copy, which no "
                     "kernel sees, so the result there differs from this one. Use {}",
                     verb, memory.name, writes ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol")
            .with({declarationOf(memory)});
    case Outside: return outsideBlock(fact, verb);
    case Freed: break;
    }
    if (memory.kind == SeenMemory::Kind::Block)
        return error(FindingId::MemoryFreed, "the host {} memory that CUDA has freed, which crashes a program", verb)
            .with({freeingOf(memory), originOf(memory)});
    return error(FindingId::MemoryFreed, "the host {} a block that has been freed", verb)
        .with({allocationAt(memory.madeAt)});
}

Ruling rule(const seen::UnfilledOnHost& fact, const Context& /*context*/) {
    return warning(
               FindingId::MemoryUnfilled,
               "the host uses a value that nothing on the device ever wrote. It is 0 here, and whatever the memory "
               "last held on a GPU. Check that the launch has a thread for every element, and that no guard skips one")
        .with({{fact.copiedAt, "it is copied to the host here"}, originOf(fact.memory)})
        .asPossibleEffect();
}

Ruling rule(const seen::HostCrash& fact, const Context& /*context*/) {
    using enum seen::HostCrash::Reason;
    return error(fact.reason == FreedCudaMemory ? FindingId::DevicePointerOnHost : FindingId::ProgramCrashed, "{}",
                 crashText(fact))
        .with({allocationAt(fact.allocatedAt)})
        .asPossibleEffect(fact.reason == OverrunSpreads);
}

Ruling rule(const seen::UnconfiguredLaunch& fact, const Context& /*context*/) {
    return error(FindingId::LaunchInvalid,
                 "the kernel {} is called with no <<<blocks, threads>>>, so it does not run, and the next error is "
                 "cudaErrorMissingConfiguration",
                 fact.kernel)
        .stoppingWork();
}

Ruling rule(const seen::Uncovered& fact, const Context& /*context*/) {
    return error(FindingId::NotCovered, "{}", notCoveredMessage(featureText(fact)));
}

Ruling rule(const seen::Stopped& fact, const Context& context) {
    return error(FindingId::LimitReached, "{}", stopText(fact, context)).with({launchOf(context)});
}

Ruling rule(const seen::CheckCutShort& fact, const Context& /*context*/) {
    constexpr std::array<std::string_view, 3> texts{
        "the program has made over 8,192 different textures, so those that differ from an earlier one only in size are "
        "not checked from here on",
        "the contents of this texture were not kept, since 256 MiB are in all, so its values were not judged",
        "so much work was queued with no wait that the oldest was forgotten, so a missing wait for that is not found"};
    return note(FindingId::LimitReached, "{}", texts.at(static_cast<std::size_t>(fact.reason)));
}

Ruling rule(const seen::TraceLost& fact, const Context& /*context*/) {
    return error(FindingId::ProgramCrashed, "{}",
                 fact.signal != 0 ? fmt::format("the program ended by signal {} ({}) before its trace could be saved",
                                                fact.signal, ::strsignal(fact.signal))
                                  : fmt::format("the program ended with exit code {} before its trace could be saved",
                                                fact.exitCode));
}

} // namespace texelscope::rules
