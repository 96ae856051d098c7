#include "emulator/checks/host_checks.hpp"

#include "emulator/device/device.hpp"

#include <csignal>
#include <ranges>

namespace texelscope::emulator {

namespace {

using HostReason = seen::HostAccess::Reason;

} // namespace

void HostChecks::observeOnce(Address caller, const std::function<Fact()>& describe) {
    const std::scoped_lock lock(device_.lock);
    if (observedCallers_.insert(caller).second) device_.recorder.observe(describe(), device_.modules.here());
}

void HostChecks::checkCudaMemory(const Access& access) {
    const BlockPointer block = device_.memory.blockAround(access.address);
    const auto factOf = [&](HostReason reason) {
        return seen::HostAccess{reason, access.seenIn(block ? block->range : Range()),
                                block ? block->seen() : SeenMemory()};
    };
    if (!block || !mappedMemory.contains(access.address)) device_.stop(factOf(HostReason::DeviceMemory), SIGSEGV);
    if (block->freedAt) device_.stop(factOf(HostReason::Freed), SIGSEGV);
    observeOnce(access.caller, [&] { return factOf(HostReason::Outside); });
}

void HostChecks::checkHeap(const Access& access) {
    const HeapHeader& header = heapHeaderAt(access.address);
    if (header.data().holds(access.address, access.bytes)) return;
    const auto describe = [&] {
        return seen::HostAccess{header.freed ? HostReason::Freed : HostReason::Outside, access.seenIn(header.data()),
                                header.seen(device_.modules)};
    };
    const Range slot{header.data().first, slotBytesAt(access.address) - sizeof header};
    const bool isHarmless = !access.writes() || (slot.holds(access.address, access.bytes) && header.allocatedAt != 0);
    if (isHarmless) observeOnce(access.caller, describe);
    else if (observedCallers_.contains(access.caller))
        device_.stop(seen::HostCrash{seen::HostCrash::Reason::OverrunSpreads});
    else device_.stop(describe());
}

void HostChecks::checkVariable(const Access& access) {
    const Variable* variable = device_.variables.holding(access.address);
    if (variable == nullptr || variable->kind != MemoryKind::Variable ||
        (variable->isReadOnly && variable->isHostCopy()))
        return;
    observeOnce(access.caller, [&] {
        return seen::HostAccess{HostReason::DeviceVariable, access.seenIn(variable->range), variable->seen()};
    });
}

void HostChecks::UnfilledCopy::mark(const Range& bytes, bool isUnfilled) {
    forEachPart(bytes, pageBytes, [&](const Range& part) { setBits(bitsAt(part.first), part, isUnfilled); });
}

Range HostChecks::UnfilledCopy::filledAround(Address address) {
    const PageBits& bits = bitsAt(address);
    std::size_t first = lineInPage(address);
    if (bits[first] != 0) return {};
    std::size_t end = first + 1;
    while (first > 0 && bits[first - 1] == 0) --first;
    while (end < linesInPage && bits[end] == 0) ++end;
    return {pageOf(address) + first * lineBytes, (end - first) * lineBytes};
}

Range HostChecks::freeAround(Address address) {
    Range free;
    if (heapMemory.contains(address)) {
        free = heapHeaderAt(address).data();
    } else if (!allRegions.contains(address)) {
        free = sideOf({0, ~Address{0}}, allRegions, address);
    } else if (isMapped(address)) {
        const std::scoped_lock lock(device_.lock);
        free = device_.memory.blockAround(address)->range;
    }
    if (!free.contains(address)) return {};
    free = variablesSpan_.contains(address) ? device_.variables.gapAround(free, address)
                                            : sideOf(free, variablesSpan_, address);
    if (free.bytes == 0) return {};
    if (!unfilledSpan_.contains(address)) return sideOf(free, unfilledSpan_, address);
    const std::scoped_lock lock(device_.lock);
    for (UnfilledCopy& copy : copies_) {
        const Range own = copy.range.contains(address) ? copy.filledAround(address) : sideOf(free, copy.range, address);
        if (own.bytes == 0) return {};
        free = commonPart(free, own);
    }
    return free;
}

void HostChecks::checkUnfilled(const Access& access) {
    constexpr std::size_t widestValue = 16;
    for (UnfilledCopy& copy : copies_) {
        if (!copy.range.contains(access.address)) continue;
        const Range bytes = commonPart(copy.range, {access.address, access.bytes});
        if (access.writes()) copy.mark(bytes, false);
        const auto isUnfilled = [&](Address byte) { return hasBit(copy.bitsAt(byte), byte); };
        // What is no longer zero was written by a library, which these checks do not see.
        if (access.writes() || access.bytes > widestValue ||
            !std::ranges::all_of(std::views::iota(bytes.first, bytes.end()), isUnfilled) ||
            std::ranges::any_of(std::span(at(access.address), access.bytes),
                                [](std::byte b) { return b != std::byte{0}; }))
            continue;
        observeOnce(access.caller, [&] { return copy.fact; });
        forgetUnfilled(Range(copy.range));
        return;
    }
}

void HostChecks::checkSlowly(Address address, std::size_t bytes, bool writes, Address caller) {
    const std::scoped_lock lock(device_.lock);
    const Access access{address, bytes, writes ? Use::Write : Use::Read, caller};
    if (deviceMemory.contains(address) || (mappedMemory.contains(address) && !isMapped(address + bytes - 1)))
        checkCudaMemory(access);
    if (heapMemory.contains(address)) checkHeap(access);
    if (variablesSpan_.contains(address)) checkVariable(access);
    if (unfilledSpan_.contains(address)) checkUnfilled(access);
}

void HostChecks::addDeviceVariable(const Range& range) { variablesSpan_ = spanning(variablesSpan_, range); }

void HostChecks::spanCopies() {
    Range all;
    for (const UnfilledCopy& copy : copies_) all = spanning(all, copy.range);
    unfilledSpan_ = all;
}

void HostChecks::followUnfilled(const Range& onHost, Address onDevice, const Block& block) {
    constexpr std::size_t mostCopies = 4;
    const Recorder& recorder = device_.recorder;
    if (copies_.empty() || copies_.back().step != recorder.step() || onHost.first < copies_.back().range.first) {
        if (copies_.size() == mostCopies) copies_.pop_front();
        copies_.push_back({recorder.step(), onHost, {}, {block.seen(), recorder.callPlace()}});
    }
    UnfilledCopy& copy = copies_.back();
    copy.range = spanning(copy.range, onHost);
    copy.unfilled.resize(divideUp(copy.range.end() - pageOf(copy.range.first), pageBytes));
    filled::forEachGap({onDevice, onHost.bytes},
                       [&](const Range& gap) { copy.mark({onHost.first + (gap.first - onDevice), gap.bytes}, true); });
    spanCopies();
}

void HostChecks::forgetUnfilled(const Range& range) {
    if (!unfilledSpan_.overlaps(range) || runningWorker != nullptr) return;
    const std::scoped_lock lock(device_.lock);
    std::erase_if(copies_, [range](const UnfilledCopy& copy) { return copy.range.overlaps(range); });
    spanCopies();
}

} // namespace texelscope::emulator
