#include "emulator/lockstep/lane_memory-inl.hpp"

namespace texelscope::emulator {

void LaneMemory::beginRun() {
    wholeReads.beginRun();
    windows_ = {};
    shared_.beginRun();
}

bool LaneMemory::openWindow(Address address, Form form) {
    if (form.site == 0) return false;
    ReadWindow& window = windows_[form.site];
    if (shared_.holds(address)) {
        const SharedPhases::Variable* const blind = shared_.blindAt(address, Use::Read, warps_.clock());
        if (blind == nullptr) return false;
        window = {blind->range, warps_.clock().lastBarrier,
                  blind->unwrittenBytes != 0 ? blind->written.data() : nullptr, true};
        return true;
    }
    if (window.closed.contains(address)) return false;
    const WholeReads::Buffer buffer = wholeReads.around(address);
    if (buffer.isReadWhole) window = {buffer.range, std::numeric_limits<std::uint64_t>::max()};
    else window = {.closed = buffer.range};
    return buffer.isReadWhole;
}

std::uint64_t LaneMemory::repeatedBytes(const LineAccess& access) {
    const std::uint64_t again = worker_.touches.onlyWrittenIn(access.line) & access.bits;
    if (again == 0 || !stores_.repeat(access.line, again)) return 0;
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
        // Elsewhere, volatile marks a flag for other blocks.
        else if (isVolatile || worker_.launch->search.isMixed({address, 1})) warps_.giveUp();
    });
    if (isAnyShared && isVolatile) warps_.stepTogether(lanes);
    else if (isAnyShared) warps_.giveUp();
}

void LaneMemory::checkReadOfOneCarefully(Address address, std::uint32_t lanes, Form form) {
    const bool isVolatile = form.role == texelscope_rt::LaneRole::Volatile;
    if (isVolatile || (lanes & ~warps_.lanesInStep()) != 0) {
        std::array<Address, warpLanes> all;
        all.fill(address);
        checkOrderOfLanes(all.data(), lanes, isVolatile);
    }
    if ((address & form.alignmentMask) != 0) warps_.giveUp();
    if (openWindow(address, form) && windows_[form.site].admits({address, form.bytes})) return;
    forEachPart({address, form.bytes}, lineBytes, [&](const Range& part) {
        LineAccess access = LineAccess::ofLane(static_cast<unsigned>(std::countr_zero(lanes)), part);
        if (!std::has_single_bit(lanes)) access.ofSeveralLanes = access.bits;
        check<Use::Read>(access);
    });
}

void LaneMemory::checkAtomic(const Address* addresses, std::uint32_t lanes, Form form) {
    beginAccess(addresses, lanes, form);
    Range free;
    forEachLane(lanes, [&](unsigned lane) {
        const Range range{addresses[lane], form.bytes};
        if ((range.first & form.alignmentMask) != 0) warps_.giveUp();
        if (free.holds(range.first, range.bytes)) return;
        LineAccess access = LineAccess::ofLane(lane, range);
        // It may be made later, so not even its own lane may use those bytes meanwhile.
        access.ofSeveralLanes = access.bits;
        check<Use::Atomic>(access);
        const SharedPhases::Variable* const blind =
            shared_.holds(range.first) ? shared_.blindAt(range.first, Use::Atomic, warps_.clock()) : nullptr;
        free = blind != nullptr && blind->unwrittenBytes == 0 ? blind->range : range;
    });
}

} // namespace texelscope::emulator
