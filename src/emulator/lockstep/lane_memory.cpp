#include "emulator/lockstep/lane_memory-inl.hpp"

namespace texelscope::emulator {

void LaneMemory::beginRun() {
    wholeReads.beginRun();
    windows_ = {};
    SharedMemory& shared = worker_.shared;
    variables_.resize(shared.count());
    shared_ = {shared.addresses().first, shared.count() * SharedMemory::slotBytes};
    variables_[0].range = shared.dynamic().range;
    for (std::size_t i = variables_.size() - 1; i > 0 && variables_[i].range.first == 0; --i)
        variables_[i].range = shared[i].range;
}

void LaneMemory::beginUse(Variable& variable) {
    const auto index = static_cast<std::size_t>(&variable - variables_.data());
    const std::size_t lines = divideUp(variable.range.bytes, lineBytes);
    worker_.shared[index].used = true;
    variable.isMixed = worker_.launch->kernel.lockstep.mixedShared.contains(index);
    variable.blockStart = warps_.clock().blockStart;
    variable.unwrittenBytes = variable.range.bytes;
    variable.written.assign(lines, 0);
    variable.lines.resize(lines);
}

/// Run a thread at a time, the lanes that skip a volatile access would have gone on before it.
void LaneMemory::checkOrderOfLanes(const Address* addresses, std::uint32_t lanes, bool isVolatile) {
    bool isAnyShared = false;
    forEachLane(lanes, [&](unsigned lane) {
        const Address address = addresses[lane];
        if (shared_.contains(address)) isAnyShared = true;
        else if (warps_.stacks().contains(address)) return;
        // Elsewhere, volatile marks a flag for other blocks.
        else if (isVolatile || worker_.launch->search.isMixed({address, 1})) warps_.giveUp();
    });
    if (isAnyShared && isVolatile) warps_.stepTogether(lanes);
    else if (isAnyShared) warps_.giveUp();
}

void LaneMemory::checkReadOfOneCarefully(Address address, std::uint32_t lanes, texelscope_rt::LaneAccess form) {
    if (form.isVolatile || (lanes & ~warps_.lanesInStep()) != 0) {
        std::array<Address, warpLanes> all;
        all.fill(address);
        checkOrderOfLanes(all.data(), lanes, form.isVolatile);
    }
    checkRead({address, form.bytes},
              lanesFrom(static_cast<unsigned>(std::countr_zero(lanes)), form.bytes, !std::has_single_bit(lanes)), form);
}

void LaneMemory::checkAtomic(const Address* addresses, std::uint32_t lanes, texelscope_rt::LaneAccess form) {
    beginAccess({addresses, lanes}, form);
    Range free;
    forEachLane(lanes, [&](unsigned lane) {
        const Range range{addresses[lane], form.bytes};
        if ((range.first & form.alignmentMask) != 0 || warps_.stacks().contains(range.first)) warps_.giveUp();
        // It may be made later, so not even its own lane may use those bytes meanwhile.
        if (free.holds(range.first, range.bytes)) return;
        const Lanes own = lanesFrom(lane, form.bytes, true);
        free = range;
        if (!shared_.contains(range.first)) checkOther<Use::Atomic>(range, own);
        else if (const Variable* blind = checkShared<Use::Atomic>(range, own);
                 blind != nullptr && blind->unwrittenBytes == 0)
            free = blind->range;
    });
}

} // namespace texelscope::emulator
