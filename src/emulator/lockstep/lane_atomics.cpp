#include "emulator/lockstep/lane_atomics.hpp"

#include "emulator/device/worker.hpp"

namespace texelscope::emulator {

using texelscope_rt::Bits;

void LaneAtomics::beginRun() {
    held_.clear();
    reaches_.clear();
    for (std::vector<Atomic>& own : ofLanes_) own.clear();
    orderedSteps_ = inAnySplit_ = 0;
    hasUsedDeviceMemory_ = isInStretch_ = false;
}

void LaneAtomics::applyHeld() {
    if (held_.empty()) return;
    worker_.awaitTurn();
    for (const Atomic& atomic : held_) static_cast<void>(atomic.apply());
    held_.clear();
}

void LaneAtomics::awaitEarlierBlocks() {
    worker_.awaitTurn();
    // This block might wait for ever for what that one has left undone.
    if (worker_.launch->firstGivenUp < worker_.blockNumber()) warps_.giveUp();
    applyHeld();
}

void LaneAtomics::applyOrHold(const Atomic& atomic) {
    if (worker_.shared.addresses().contains(atomic.address)) static_cast<void>(atomic.apply());
    else held_.push_back(atomic);
}

/// Only atomics of one rule whose results are unused can be put in order afterwards.
void LaneAtomics::noteReach(const Reach& reach) {
    Reach* near = nullptr;
    for (Reach& earlier : reaches_) {
        const bool isAlike = earlier.rule == reach.rule && !earlier.isUsed && !reach.isUsed;
        if (!isAlike && earlier.range.overlaps(reach.range)) warps_.giveUp();
        // Two allocations lie further apart.
        if (isAlike &&
            spanning(earlier.range, reach.range).bytes < earlier.range.bytes + reach.range.bytes + hugePageBytes)
            near = &earlier;
    }
    constexpr std::size_t mostReaches = 1024;
    if (near != nullptr) near->range = spanning(near->range, reach.range);
    else if (reaches_.size() < mostReaches) reaches_.push_back(reach);
    else warps_.giveUpLaunch();
}

void LaneAtomics::add(const Address* addresses, std::uint32_t lanes, texelscope_rt::LaneAccess form, Bits* values,
                      Operation operation) {
    const auto [rule, commutes, isUsed] = operation;
    // Each takes 32 bytes.
    constexpr std::size_t mostHeld = 1 << 17;
    constexpr std::size_t mostOrderedSteps = 1 << 17;
    warps_.memory.checkAtomic(addresses, lanes, form);
    Address lowest = ~Address{0};
    Address highest = 0;
    forEachLane(lanes, [&](unsigned lane) {
        lowest = std::min(lowest, addresses[lane]);
        highest = std::max(highest, addresses[lane]);
    });
    const Reach reach{{lowest, highest + form.bytes - lowest}, rule, isUsed};
    const bool isShared = worker_.shared.addresses().holds(reach.range.first, reach.range.bytes);
    hasUsedDeviceMemory_ = hasUsedDeviceMemory_ || !isShared;
    if (worker_.logsWrites) {
        forEachLane(lanes, [&](unsigned lane) {
            if (!worker_.shared.addresses().contains(addresses[lane])) ++worker_.writes.sharedEffects;
        });
    }
    isInStretch_ = true;
    noteReach(reach);
    // Lanes that have waited for each other come after those that went on.
    const bool areInOrder = (lanes & inAnySplit_) == 0 || (lanes & ~inEachSplit_) == 0 || std::has_single_bit(lanes);
    if (!areInOrder && (isUsed || !commutes)) warps_.giveUp();

    const auto atomicOf = [&](unsigned lane) { return Atomic{addresses[lane], values[lane], rule, form.bytes}; };
    if (isUsed) {
        if (!isShared) awaitEarlierBlocks();
        forEachLane(lanes, [&](unsigned lane) { values[lane] = atomicOf(lane).apply(); });
    } else if (commutes) {
        forEachLane(lanes, [&](unsigned lane) { applyOrHold(atomicOf(lane)); });
    } else {
        if (++orderedSteps_ > mostOrderedSteps) warps_.giveUpLaunch();
        forEachLane(lanes, [&](unsigned lane) { ofLanes_[lane].push_back(atomicOf(lane)); });
    }
    if (inAnySplit_ != 0 && orderedSteps_ > 1) warps_.giveUp();
    if (held_.size() > mostHeld) applyHeld();
}

void LaneAtomics::applyStretch() {
    for (std::vector<Atomic>& own : orderedSteps_ != 0 ? std::span(ofLanes_) : std::span(ofLanes_).first(0)) {
        for (const Atomic& atomic : own) applyOrHold(atomic);
        own.clear();
    }
    reaches_.clear();
    orderedSteps_ = 0;
    isInStretch_ = false;
}

} // namespace texelscope::emulator
