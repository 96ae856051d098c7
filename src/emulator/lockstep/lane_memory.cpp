#include "emulator/lockstep/lane_memory-inl.hpp"

namespace texelscope::emulator {

void LaneMemory::beginRun() {
    wholeReads.beginRun();
    windows_ = {};
    shared_.beginRun();
}

std::uint64_t LaneMemory::repeatedBytes(const LineAccess& access, const LaneStores& stores) {
    const std::uint64_t again = worker_.touches.onlyWrittenIn(access.line) & access.bits;
    if (again == 0 || !stores.repeat(access.line, again)) return 0;
    if (worker_.launch->workers.size() == 1) return again;
    warps_.learnt.needsOneCore = true;
    warps_.giveUp();
}

/// Run a thread at a time, the lanes that skip a volatile access would have gone on before it.
void LaneMemory::checkOrderOfLanes(const Address* addresses, std::uint32_t lanes, bool isVolatile) {
    bool isAnyShared = false;
    forEachLane(lanes, [&](unsigned lane) {
        const Address address = addresses[lane];
        if (shared_.holds(address)) isAnyShared = true;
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
    if ((address & form.alignmentMask) != 0) warps_.giveUp();
    if (openWindow(address, form) && windows_[form.site].admits({address, form.bytes})) return;
    forEachPart({address, form.bytes}, lineBytes, [&](const Range& part) {
        LineAccess access = LineAccess::ofLane(static_cast<unsigned>(std::countr_zero(lanes)), part);
        if (!std::has_single_bit(lanes)) access.ofSeveralLanes = access.bits;
        check<Use::Read>(access, {});
    });
}

void LaneMemory::checkAtomic(const Address* addresses, std::uint32_t lanes, texelscope_rt::LaneAccess form) {
    beginAccess({addresses, lanes}, form);
    Range free;
    forEachLane(lanes, [&](unsigned lane) {
        const Range range{addresses[lane], form.bytes};
        if ((range.first & form.alignmentMask) != 0 || warps_.stacks().contains(range.first)) warps_.giveUp();
        if (free.holds(range.first, range.bytes)) return;
        LineAccess access = LineAccess::ofLane(lane, range);
        // It may be made later, so not even its own lane may use those bytes meanwhile.
        access.ofSeveralLanes = access.bits;
        check<Use::Atomic>(access, {});
        const SharedPhases::Variable* const blind =
            shared_.holds(range.first) ? shared_.blindAt(range.first, Use::Atomic, warps_.clock()) : nullptr;
        free = blind != nullptr && blind->unwrittenBytes == 0 ? blind->range : range;
    });
}

} // namespace texelscope::emulator
