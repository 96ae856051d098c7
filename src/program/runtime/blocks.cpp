#include "program/runtime/blocks.hpp"

#include "program/runtime/calls.hpp"
#include "program/runtime/ending.hpp"
#include "program/runtime/host_checks.hpp"
#include "program/runtime/worker.hpp"

#include <shared_mutex>
#include <sys/mman.h>

namespace texelscope::runtime {

namespace {

/// A size that counts float4 elements where bytes were wanted is 16 times too small.
constexpr std::size_t likelyOverrun = 16;

struct Blocks {
    std::map<Address, BlockPointer> byReservation;
    Address nextOnDevice = deviceMemory.first;
    Address nextMapped = mappedMemory.first;
    std::size_t liveBytes = 0;
};
Blocks& blocks() { return immortal<Blocks>(); }

/// A kernel's static variables are added while other threads look.
struct Variables {
    std::shared_mutex lock;
    std::map<Address, Variable> byAddress;
};
Variables& variables() { return immortal<Variables>(); }

Range takeAddresses(const Range& region, Address& next, std::size_t bytes) {
    auto& all = blocks().byReservation;
    for (int laps = 0; laps < 2;) {
        if (!region.holds(next, bytes)) {
            next = region.first;
            ++laps;
        }
        const Range wanted{next, bytes};
        auto other = all.upper_bound(next);
        if (other != all.begin() && std::prev(other)->second->reserved.overlaps(wanted)) --other;
        while (other != all.end() && other->second->reserved.overlaps(wanted) && other->second->freedAt)
            other = all.erase(other);
        const bool isFree = other == all.end() || !other->second->reserved.overlaps(wanted);
        next = isFree ? wanted.end() : other->second->reserved.end();
        if (isFree) return wanted;
    }
    endWith({.id = FindingId::LimitReached,
             .place = here(),
             .message = "the program was stopped here: it holds more blocks of CUDA memory at once than check has "
                        "addresses for, which is about 170,000"});
}

void markAllocated(const Block& block) {
    const bool isFilled =
        block.kind == MemoryKind::Pinned || block.kind == MemoryKind::Managed || isMaskedBlock(block.range.first);
    std::uint8_t* const flags = shadow::of(block.range.first);
    if (block.range.bytes >= hugePage) {
        ::madvise(at(block.range.first), block.range.bytes, MADV_HUGEPAGE);
        ::madvise(flags, block.range.bytes, MADV_HUGEPAGE);
    }
    std::fill_n(flags, block.range.bytes, isFilled ? shadow::ordinary : shadow::allocated);
    const PitchedRows& rows = block.rows;
    for (std::size_t row = 0; rows.padded() && row < rows.count; ++row)
        std::fill_n(flags + row * rows.pitch + rows.rowBytes, rows.pitch - rows.rowBytes,
                    shadow::allocated | shadow::padding);
}

} // namespace

Remark Block::origin() const {
    if (rows.pitch != 0)
        return {allocatedAt, fmt::format("the memory is allocated here, with rows of {} that lie {} bytes apart",
                                         bytesText(rows.rowBytes), rows.pitch)};
    return {allocatedAt, fmt::format("the {} is allocated here, with {}",
                                     kind == MemoryKind::Array ? "array" : "memory", bytesText(range.bytes))};
}

BlockPointer allocateBlock(MemoryKind kind, std::size_t bytes, PitchedRows rows) {
    if (bytes > totalMemory - allocatedBytes()) {
        reject(cudaErrorMemoryAllocation, "it asks for {}, and the modelled card has {} GiB in all{}", bytesText(bytes),
               totalMemory >> 30,
               bytes > tooLarge ? ". A size this large comes from a negative number, or from an int that overflowed"
                                : "");
    }
    requireMemory(bytes);
    const bool mapped = kind == MemoryKind::Pinned || kind == MemoryKind::Managed;
    const std::size_t after = std::min(likelyOverrun * bytes, bytes + (std::size_t{1} << 32));
    const Range reserved =
        takeAddresses(mapped ? mappedMemory : deviceMemory, mapped ? blocks().nextMapped : blocks().nextOnDevice,
                      roundUp(after + 2 * hugePage, hugePage));
    auto block = std::make_shared<Block>(Block{kind, {reserved.first + hugePage, bytes}, reserved, rows, callPlace()});
    listInLedger(block->range, block->allocatedAt);
    markAllocated(*block);
    blocks().byReservation[reserved.first] = block;
    blocks().liveBytes += bytes;
    recorder().add(recorder().trace.allocations, {{callPlace()}, kind, block->range.first, bytes, rows.pitch});
    return block;
}

void freeBlock(Block& block) {
    block.freedAt = callPlace();
    blocks().liveBytes -= block.range.bytes;
    discard(block.reserved);
    discard({addressOf(shadow::of(block.reserved.first)), block.reserved.bytes});
}

void freeAllBlocks() {
    for (const auto& [first, block] : blocks().byReservation) {
        if (block->freedAt) continue;
        freeBlock(*block);
        block->freedByReset = true;
    }
}

std::size_t allocatedBytes() { return blocks().liveBytes; }

std::vector<BlockPointer> liveBlocks() {
    std::vector<BlockPointer> live;
    for (const auto& [first, block] : blocks().byReservation) {
        if (!block->freedAt) live.push_back(block);
    }
    return live;
}

BlockPointer blockAround(Address address) {
    const auto after = blocks().byReservation.upper_bound(address);
    if (after == blocks().byReservation.begin()) return nullptr;
    const BlockPointer& block = std::prev(after)->second;
    return block->reserved.contains(address) ? block : nullptr;
}

void addVariable(const Variable& variable) {
    const std::scoped_lock lock(variables().lock);
    if (variable.kind == MemoryKind::Variable) watchDeviceVariable(variable.range);
    if (variables().byAddress.try_emplace(variable.range.first, variable).second)
        listInLedger(variable.range, variable.declaredAt);
}

bool removeVariable(Address first) {
    const std::scoped_lock lock(variables().lock);
    return variables().byAddress.erase(first) > 0;
}

Variable* variableAt(Address address) {
    Variable* const near = variableNear(address);
    return near != nullptr && near->range.contains(address) ? near : nullptr;
}

Variable* variableNear(Address address) {
    constexpr std::size_t reach = 64;
    const std::shared_lock lock(variables().lock);
    auto& all = variables().byAddress;
    const auto after = all.upper_bound(address);
    Variable* const before = after != all.begin() ? &std::prev(after)->second : nullptr;
    const std::size_t pastBefore = before == nullptr ? reach : address - std::min(address, before->range.end() - 1);
    const std::size_t shortOfAfter = after == all.end() ? reach : after->first - address;
    if (std::min(pastBefore, shortOfAfter) >= reach) return nullptr;
    return pastBefore <= shortOfAfter ? before : &after->second;
}

} // namespace texelscope::runtime

using namespace texelscope;
using namespace texelscope::runtime;

int texelscopeAddVariable(const char* name, const volatile void* address, size_t bytes,
                          texelscope_rt::VariableKind kind) {
    using texelscope_rt::VariableKind;
    const bool managed = kind == VariableKind::Managed;
    addVariable({name,
                 {addressOf(address), bytes},
                 managed ? MemoryKind::Managed : MemoryKind::Variable,
                 here(),
                 kind == VariableKind::Constant || kind == VariableKind::UnsetConstant,
                 kind == VariableKind::UnsetConstant});
    return 0;
}

int texelscopeTrustGlobals() {
    globalsAreTrusted = true;
    return 0;
}
