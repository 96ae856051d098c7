#include "emulator/checks/access_checks.hpp"

#include "emulator/checks/leftovers.hpp"
#include "emulator/checks/shared_checks.hpp"
#include "emulator/device/built_ins.hpp"
#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

/// A GPU maps memory in large pages, so it does not notice a smaller overrun.
constexpr std::size_t unnoticedOverrun = 1 << 20;

/// A function may be given threadIdx or its like by reference.
bool isBuiltIn(Address address) {
    return std::ranges::any_of(
        std::array{&texelscope_threadIdx, &texelscope_blockIdx, &texelscope_blockDim, &texelscope_gridDim},
        [&](const uint3* variable) { return Range{addressOf(variable), sizeof(uint3)}.contains(address); });
}

void logWrite(Worker& worker, const Access& access) {
    if (access.writes() && worker.device.ledger.isKept())
        worker.device.ledger.addWrite(worker.writes, access, worker.threadIsSuspect());
}

template <class Describe> [[noreturn]] void illegalAccess(Worker& worker, const Access& access, Describe describe) {
    worker.fault(worker.observe(access.caller, describe), cudaErrorIllegalAddress);
}

[[noreturn]] void wildAccess(Worker& worker, const Access& access) {
    illegalAccess(worker, access, [&] {
        using enum seen::WildAccess::Pointer;
        if (comesFromUnsetPointer(access.address)) return seen::WildAccess{access.use, Unset};
        return seen::WildAccess{access.use, nullPages.contains(access.address) ? Null : Other};
    });
}

[[noreturn]] void hostAccess(Worker& worker, const Access& access) {
    illegalAccess(worker, access, [&] {
        const Modules& modules = worker.device.modules;
        const bool onHeap = heapMemory.contains(access.address);
        return seen::HostMemoryAccess{access.use, modules.holdsVariable(access.address),
                                      onHeap ? modules.placeOf(heapHeaderAt(access.address).allocatedAt) : Place()};
    });
}

void outsideBlock(Worker& worker, const Access& access) {
    // A fault leaves the thread's stack as it is, so nothing on it may own the block.
    const Block* const block = worker.device.memory.blockAround(access.address).get();
    if (block == nullptr || access.bytes > block->reserved.end() - access.address) wildAccess(worker, access);
    if (block->kind == MemoryKind::Array)
        illegalAccess(worker, access, [&] { return seen::ArrayHandleAccess{access.use, block->seen()}; });
    if (block->freedAt) {
        worker.observe(access.caller, [&] { return seen::FreedAccess{access.use, block->seen()}; });
        return;
    }
    Observation& observation =
        worker.observe(access.caller, [&] { return seen::Overrun{access.seenIn(block->range), block->seen()}; });
    if (auto* const overrun = std::get_if<seen::Overrun>(&observation.fact))
        overrun->furthest = std::max(overrun->furthest, block->range.offsetOf(access.address + access.bytes));
    const Range unnoticed{block->range.first - unnoticedOverrun, block->range.bytes + 2 * unnoticedOverrun};
    if (!unnoticed.holds(access.address, access.bytes)) worker.fault(observation, cudaErrorIllegalAddress);
}

void inPadding(Worker& worker, const Access& access, bool isUnfilled) {
    const BlockPointer block = worker.device.memory.blockAround(access.address);
    Observation& observation =
        worker.observe(access.caller, [&] { return seen::PaddingAccess{access.use, block->seen(), isUnfilled}; });
    std::int64_t& furthest = std::get<seen::PaddingAccess>(observation.fact).furthest;
    furthest = std::max(furthest, block->range.offsetOf(access.address));
}

void insideVariable(Worker& worker, const Variable& variable, const Access& access) {
    if (variable.isConstant && access.writes())
        worker.observe(access.caller, [&] { return seen::ConstantWritten{variable.seen()}; });
    else if (variable.awaitsValue)
        worker.observe(access.caller, [&] { return seen::UnsetConstantRead{variable.seen()}; });
    logWrite(worker, access);
    if (worker.probing) worker.races.probe(access);
    else if (!variable.awaitsValue) worker.lastVariable = variable.range;
}

void checkGlobalVariable(Worker& worker, const Access& access) {
    Device& device = worker.device;
    const Variable* variable = device.variables.near(access.address);
    if (variable != nullptr && variable->isHostCopy()) hostAccess(worker, access);
    if (variable != nullptr && variable->range.holds(access.address, access.bytes)) {
        insideVariable(worker, *variable, access);
        return;
    }
    const bool isGlobal = device.modules.holdsVariable(access.address);
    const auto isHostGlobal = [&](Address word) {
        return device.modules.holdsVariable(word) && device.variables.holding(word) == nullptr;
    };
    if (variable == nullptr || !isGlobal || std::ranges::any_of(worker.launch->argumentWords(), isHostGlobal))
        hostAccess(worker, access);
    worker.observe(access.caller, [&] { return seen::Overrun{access.seenIn(variable->range), variable->seen()}; });
    if (access.writes()) worker.scheduler.abandon();
}

void checkHeapAccess(Worker& worker, const Access& access) {
    const HeapHeader& header = heapHeaderAt(access.address);
    const Modules& modules = worker.device.modules;
    if (header.allocatedAt == 0) wildAccess(worker, access);
    if (!header.onDevice) checkGlobalVariable(worker, access);
    else if (header.freed)
        illegalAccess(worker, access, [&] { return seen::FreedAccess{access.use, header.seen(modules)}; });
    else if (!header.data().holds(access.address, access.bytes))
        illegalAccess(worker, access,
                      [&] { return seen::Overrun{access.seenIn(header.data()), header.seen(modules)}; });
}

bool mayBeHostMemory(const Modules& modules, Address address) {
    return librariesAndStacks.contains(address) || modules.holdsVariable(address) ||
           (address >= modules.all()[0].variables.first && address < endOfLowHeap);
}

} // namespace

void observeUnfilled(Worker& worker, const Access& access, const std::optional<seen::Texel>& texel) {
    worker.observe(access.caller, [&] {
        const BlockPointer block = worker.device.memory.blockAround(access.address);
        return seen::UnfilledRead{access.seenIn(block->range), block->seen(), block->source, texel};
    });
}

void checkCudaAccess(Worker& worker, const Access& access) {
    if (!cudaMemory.holds(access.address, access.bytes)) wildAccess(worker, access);
    const std::span flags(shadow::of(access.address), access.bytes);
    if ((flags.front() & flags.back() & shadow::allocated) == 0) {
        outsideBlock(worker, access);
        return;
    }
    // A struct's own padding is never filled, so only a read that finds nothing at all counts.
    const bool unfilled = std::ranges::none_of(flags, [](std::uint8_t byte) { return (byte & shadow::filled) != 0; });
    if ((flags.front() & shadow::padding) != 0) inPadding(worker, access, unfilled && access.reads());
    else if (unfilled && access.reads()) observeUnfilled(worker, access);
    if (access.writes())
        for (std::uint8_t& byte : flags) byte |= shadow::filled;
    if (worker.probing) worker.races.probe(access);
    if (worker.recordsDetail) worker.device.detail.markAccess(access);
    if ((flags.front() & shadow::padding) == 0) logWrite(worker, access);
}

void checkAlignment(Worker& worker, const Access& access, std::size_t alignment) {
    // Any other address is wrong for a better reason, which the access itself will give.
    if (!cudaMemory.contains(access.address) && !worker.shared.addresses().contains(access.address)) return;
    const auto describe = [&] { return seen::MisalignedAccess{alignment, access.address % alignment}; };
    worker.fault(worker.observe(access.caller, describe), cudaErrorMisalignedAddress);
}

void checkKernelAccess(Worker& worker, const Access& access) {
    const Address address = access.address;
    const Modules& modules = worker.device.modules;
    if (worker.shared.addresses().contains(address)) {
        checkSharedAccess(worker, access);
    } else if (cudaMemory.contains(address)) {
        checkCudaAccess(worker, access);
    } else if (worker.scheduler.stacks().contains(address) || isBuiltIn(address)) {
        return;
    } else if (modules.holdsConstant(address)) {
        if (access.writes()) hostAccess(worker, access);
    } else if (heapMemory.contains(address)) {
        checkHeapAccess(worker, access);
    } else {
        if (!mayBeHostMemory(modules, address)) wildAccess(worker, access);
        checkGlobalVariable(worker, access);
    }
}

} // namespace texelscope::emulator
