#include "emulator/checks/host_checks.hpp"

#include "emulator/device/device.hpp"

#include <csignal>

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

void HostChecks::checkUnfilled(const Access& access) {
    constexpr std::size_t widestValue = 16;
    for (UnfilledCopy& copy : copies_) {
        if (!copy.range().contains(access.address)) continue;
        const auto first = copy.unfilled.begin() + copy.range().offsetOf(access.address);
        const auto last =
            first + static_cast<std::ptrdiff_t>(std::min(access.bytes, copy.range().end() - access.address));
        if (access.writes()) std::fill(first, last, false);
        // What is no longer zero was written by a library, which these checks do not see.
        if (access.writes() || access.bytes > widestValue || std::find(first, last, false) != last ||
            std::ranges::any_of(std::span(at(access.address), access.bytes),
                                [](std::byte b) { return b != std::byte{0}; }))
            continue;
        observeOnce(access.caller, [&] { return copy.fact; });
        forgetUnfilled(copy.range());
        return;
    }
}

void HostChecks::checkSlowly(Address address, std::size_t bytes, bool writes, Address caller) {
    const std::scoped_lock lock(device_.lock);
    const Access access{address, bytes, writes ? Use::Write : Use::Read, caller};
    if (deviceMemory.contains(address) || (mappedMemory.contains(address) && *shadow::of(address + bytes - 1) == 0))
        checkCudaMemory(access);
    if (heapMemory.contains(address)) checkHeap(access);
    if (variablesSpan_.contains(address)) checkVariable(access);
    if (unfilledSpan_.contains(address)) checkUnfilled(access);
}

void HostChecks::addDeviceVariable(const Range& range) { variablesSpan_ = spanning(variablesSpan_, range); }

void HostChecks::spanCopies() {
    Range all;
    for (const UnfilledCopy& copy : copies_) all = spanning(all, copy.range());
    unfilledSpan_ = all;
}

void HostChecks::followUnfilled(const Range& onHost, Address onDevice, const Block& block) {
    constexpr std::size_t mostCopies = 4;
    const std::span flags(shadow::of(onDevice), onHost.bytes);
    std::uint8_t common = shadow::filled;
    for (const std::uint8_t byte : flags) common &= byte;
    if (common != 0) return;
    const Recorder& recorder = device_.recorder;
    if (copies_.empty() || copies_.back().step != recorder.step() || onHost.first < copies_.back().first) {
        if (copies_.size() == mostCopies) copies_.pop_front();
        copies_.push_back({recorder.step(), onHost.first, {}, {block.seen(), recorder.callPlace()}});
    }
    UnfilledCopy& copy = copies_.back();
    copy.unfilled.resize(onHost.first - copy.first);
    for (const std::uint8_t byte : flags) copy.unfilled.push_back((byte & shadow::filled) == 0);
    spanCopies();
}

void HostChecks::forgetUnfilled(const Range& range) {
    if (!unfilledSpan_.overlaps(range) || runningWorker != nullptr) return;
    const std::scoped_lock lock(device_.lock);
    std::erase_if(copies_, [range](const UnfilledCopy& copy) { return copy.range().overlaps(range); });
    spanCopies();
}

} // namespace texelscope::emulator
