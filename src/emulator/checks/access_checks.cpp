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

/// For a pointer that leads nowhere, where the kernel takes a matrix for an array of pointers to its rows.
void checkRowsAsPointers(Worker& worker, const Access& access) {
    // No other object may be alive at the fault, which leaves the thread's stack as it is.
    const auto [parameter, block] = [&]() -> std::pair<const char*, const Block*> {
        for (const auto& [declared, pointer] : worker.launch->pointerArguments()) {
            const Block* const own = worker.device.memory.blockAround(pointer).get();
            if (declared->type.pointers < 2 || own == nullptr) continue;
            const Upload* const upload = own->uploadAt({pointer, 1});
            if (own->rows.pitch != 0 || (upload != nullptr && upload->source.type)) return {declared->name, own};
        }
        return {};
    }();
    if (block != nullptr) illegalAccess(worker, access, [&] { return seen::RowsAsPointers{parameter, block->seen()}; });
}

[[noreturn]] void wildAccess(Worker& worker, const Access& access) {
    checkRowsAsPointers(worker, access);
    illegalAccess(worker, access, [&] {
        using enum seen::WildAccess::Pointer;
        if (comesFromUnsetPointer(access.address)) return seen::WildAccess{access.use, Unset};
        return seen::WildAccess{access.use, nullPages.contains(access.address) ? Null : Other};
    });
}

[[noreturn]] void hostAccess(Worker& worker, const Access& access) {
    checkRowsAsPointers(worker, access);
    illegalAccess(worker, access, [&] {
        const Modules& modules = worker.device.modules;
        const bool onHeap = heapMemory.contains(access.address);
        return seen::HostMemoryAccess{access.use, modules.holdsVariable(access.address),
                                      onHeap ? modules.placeOf(heapHeaderAt(access.address).allocatedAt) : Place()};
    });
}

std::optional<std::int64_t> argumentOutside(const Worker& worker, const Block& block) {
    for (const auto& [parameter, pointer] : worker.launch->pointerArguments()) {
        if (block.reserved.contains(pointer) && pointer >= block.range.end()) return block.range.offsetOf(pointer);
    }
    return std::nullopt;
}

/// The size of the kernel's records, if an index of `row * (pitch / size)` would put the next row where this access is.
std::size_t recordThatMisfits(const Worker& worker, const Block& block, const Access& access) {
    std::size_t bytes = access.bytes;
    for (const auto& [parameter, pointer] : worker.launch->pointerArguments()) {
        if (block.range.contains(pointer)) bytes = std::max<std::size_t>(bytes, parameter->type.facts.bytes);
    }
    const std::size_t pitch = block.rows.pitch;
    const std::size_t offset = access.address - block.range.first;
    const std::size_t stride = pitch - pitch % bytes;
    return stride != pitch && block.rows.rowBytes % bytes == 0 && offset / stride > offset / pitch ? bytes : 0;
}

/// For an access outside any block that goes ahead. No race is looked for there, yet each run must give the same.
void keepRepeatable(Worker& worker, const Access& access) {
    worker.awaitTurn();
    if (access.writes()) worker.device.undo.saveStray({access.address, access.bytes});
}

void outsideBlock(Worker& worker, const Access& access, const Block* block) {
    if (block == nullptr || access.bytes > block->reserved.end() - access.address) wildAccess(worker, access);
    if (block->kind == MemoryKind::Array)
        illegalAccess(worker, access, [&] { return seen::ArrayHandleAccess{access.use, block->seen()}; });
    if (block->freedAt) {
        worker.observe(access.caller, [&] { return seen::FreedAccess{access.use, block->seen()}; });
        keepRepeatable(worker, access);
        return;
    }
    Observation& observation = worker.observe(access.caller, [&] {
        return seen::Overrun{access.seenIn(block->range), block->seen(), 0, argumentOutside(worker, *block)};
    });
    if (auto* const overrun = std::get_if<seen::Overrun>(&observation.fact))
        overrun->furthest = std::max(overrun->furthest, block->range.offsetOf(access.address + access.bytes));
    const Range unnoticed{block->range.first - unnoticedOverrun, block->range.bytes + 2 * unnoticedOverrun};
    if (!unnoticed.holds(access.address, access.bytes)) worker.fault(observation, cudaErrorIllegalAddress);
    keepRepeatable(worker, access);
}

void inPadding(Worker& worker, const Access& access, const Block& block, bool isUnfilled) {
    Observation& observation = worker.observe(access.caller, [&] {
        return seen::PaddingAccess{access.use, block.seen(), isUnfilled, 0, recordThatMisfits(worker, block, access)};
    });
    std::int64_t& furthest = std::get<seen::PaddingAccess>(observation.fact).furthest;
    furthest = std::max(furthest, block.range.offsetOf(access.address));
}

void insideVariable(Worker& worker, const Variable& variable, const Access& access) {
    if (variable.isConstant && access.writes())
        worker.observe(access.caller, [&] { return seen::ConstantWritten{variable.seen()}; });
    else if (variable.awaitsValue)
        worker.observe(access.caller, [&] { return seen::UnsetConstantRead{variable.seen()}; });
    logWrite(worker, access);
    worker.touches.add(access);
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
    else if (access.writes()) worker.touches.addUnchecked(access);
}

bool mayBeHostMemory(const Modules& modules, Address address) {
    return librariesAndStacks.contains(address) || modules.holdsVariable(address) ||
           (address >= modules.all()[0].variables.first && address < endOfLowHeap);
}

} // namespace

void observeUnfilled(Worker& worker, const Access& access, const std::optional<seen::Texel>& texel) {
    worker.observe(access.caller, [&] {
        const BlockPointer block = worker.device.memory.blockAround(access.address);
        return seen::UnfilledRead{access.seenIn(block->range), block->seen(),
                                  block->uploads.empty() ? HostSource() : block->uploads.back().source, texel};
    });
}

void checkCudaAccess(Worker& worker, const Access& access) {
    if (!cudaMemory.holds(access.address, access.bytes)) wildAccess(worker, access);
    // A fault leaves the thread's stack as it is, so nothing on it may own the block.
    const Block* const block = worker.device.memory.blockAround(access.address).get();
    if (block == nullptr || block->freedAt || !block->range.holds(access.address, access.bytes)) {
        outsideBlock(worker, access, block);
        return;
    }
    // A struct's own padding is never filled, so only a read that finds nothing at all counts.
    const bool readsUnfilled = access.reads() && !worker.touches.isAnyFilled({access.address, access.bytes});
    const bool isPadding = block->isPadding(access.address);
    if (isPadding) inPadding(worker, access, *block, readsUnfilled);
    else if (readsUnfilled) observeUnfilled(worker, access);
    worker.touches.add(access);
    if (!isPadding) logWrite(worker, access);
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
        worker.touches.prepare(address, Use::Read);
    } else if (heapMemory.contains(address)) {
        checkHeapAccess(worker, access);
    } else {
        if (!mayBeHostMemory(modules, address)) wildAccess(worker, access);
        checkGlobalVariable(worker, access);
    }
}

} // namespace texelscope::emulator
