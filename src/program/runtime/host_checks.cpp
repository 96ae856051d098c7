#include "program/runtime/host_checks.hpp"

#include "program/runtime/calls.hpp"
#include "program/runtime/ending.hpp"
#include "program/runtime/worker.hpp"

#include <csignal>
#include <deque>
#include <set>

namespace texelscope::runtime {

namespace {

/// One copy's bytes that nothing filled, from the first of them on.
struct Watch {
    std::uint64_t step = 0;
    Address first = 0;
    std::vector<bool> unfilled;
    std::vector<Remark> related;

    [[nodiscard]] Range range() const { return {first, unfilled.size()}; }
};

struct HostState {
    std::deque<Watch> watches;
    std::set<Address> reportedCallers;
};
HostState& host() { return immortal<HostState>(); }

Range spanning(const Range& a, const Range& b) {
    if (a.bytes == 0) return b;
    const Address first = std::min(a.first, b.first);
    return {first, std::max(a.end(), b.end()) - first};
}

void spanWatches() {
    Range all;
    for (const Watch& watch : host().watches) all = spanning(all, watch.range());
    unfilledOnHost = all;
}

/// A loop comes here again and again, and finding its place is slow.
template <class Describe> void reportOnce(Address caller, Describe describe) {
    if (!host().reportedCallers.insert(caller).second) return;
    ProgramFinding finding = describe();
    finding.place = here();
    recorder().report(std::move(finding));
}

std::string_view verb(bool writes) { return writes ? "writes" : "reads"; }

void checkCudaMemory(Address address, bool writes, Address caller) {
    const BlockPointer block = blockAround(address);
    ProgramFinding finding{
        .id = FindingId::DevicePointerOnHost,
        .message = fmt::format("the host {} through a device pointer, which crashes a program. Only kernels can touch "
                               "device memory. Copy the values with cudaMemcpy, or allocate with cudaMallocManaged",
                               verb(writes))};
    if (block) finding.related = {block->origin()};
    const bool mapped = block && mappedMemory.contains(address);
    if (mapped && !block->freedAt) {
        finding.id = FindingId::OutOfBounds;
        finding.message = fmt::format("the host {} {} a block of {}", verb(writes),
                                      distanceOutside(block->range, address), bytesText(block->range.bytes));
        reportOnce(caller, [&] { return finding; });
        return;
    }
    if (mapped) {
        finding.id = FindingId::MemoryFreed;
        finding.message = fmt::format("the host {} memory that CUDA has freed, which crashes a program", verb(writes));
        finding.related.insert(finding.related.begin(), {*block->freedAt, "it is freed here"});
    }
    finding.place = here();
    endWith(std::move(finding), SIGSEGV);
}

void checkHeap(Address address, std::size_t bytes, bool writes, Address caller) {
    const HeapHeader& header = heapHeaderAt(address);
    if (header.data().holds(address, bytes)) return;
    const auto describe = [&] {
        ProgramFinding finding{.id = header.freed ? FindingId::MemoryFreed : FindingId::OutOfBounds, .place = here()};
        if (header.freed) finding.message = fmt::format("the host {} a block that has been freed", verb(writes));
        else if (header.allocatedAt == 0)
            finding.message = fmt::format("the host {} far outside every block that it has allocated", verb(writes));
        else
            finding.message =
                fmt::format("the host {} {} a block of {}. Check the index, and that the size was given in bytes",
                            verb(writes), distanceOutside(header.data(), address), bytesText(header.bytes));
        finding.related = {{{{header.allocatedAt}}, "the memory is allocated here"}};
        return finding;
    };
    const Range slot{header.data().first, slotBytesAt(address) - sizeof header};
    if (!writes || (slot.holds(address, bytes) && header.allocatedAt != 0)) {
        reportOnce(caller, describe);
    } else {
        const bool isNew = !host().reportedCallers.contains(caller);
        endWith(isNew ? describe()
                      : ProgramFinding{.id = FindingId::ProgramCrashed,
                                       .place = here(),
                                       .message = "the program was stopped here, before the overrun reached other data",
                                       .mayFollow = true});
    }
}

void checkUnfilled(Address address, std::size_t bytes, bool writes, Address caller) {
    constexpr std::size_t widestValue = 16;
    for (Watch& watch : host().watches) {
        if (!watch.range().contains(address)) continue;
        const auto first = watch.unfilled.begin() + static_cast<std::ptrdiff_t>(address - watch.first);
        const auto last = first + static_cast<std::ptrdiff_t>(std::min(bytes, watch.range().end() - address));
        if (writes) std::fill(first, last, false);
        // What is no longer zero was written by a library, which these checks do not see.
        if (writes || bytes > widestValue || std::find(first, last, false) != last ||
            std::ranges::any_of(std::span(at(address), bytes), [](std::byte byte) { return byte != std::byte{0}; }))
            continue;
        reportOnce(caller, [&] {
            return ProgramFinding{.id = FindingId::MemoryUnfilled,
                                  .severity = Severity::Warning,
                                  .message = "the host uses a value that nothing on the device ever wrote. It is 0 "
                                             "here, and whatever the memory "
                                             "last held on a GPU. Check that the launch has a thread for every "
                                             "element, and that no guard skips one",
                                  .related = watch.related,
                                  .mayFollow = true};
        });
        forgetUnfilled(watch.range());
        return;
    }
}

void checkVariable(Address address, bool writes, Address caller) {
    const Variable* variable = variableAt(address);
    if (variable == nullptr || variable->kind != MemoryKind::Variable) return;
    reportOnce(caller, [&] {
        return ProgramFinding{
            .id = FindingId::DevicePointerOnHost,
            .message =
                fmt::format("the host {} the device variable {}. With a GPU that is a separate copy, which no kernel "
                            "sees, so the result there differs from this one. Use {}",
                            verb(writes), variable->name, writes ? "cudaMemcpyToSymbol" : "cudaMemcpyFromSymbol"),
            .related = {{variable->declaredAt, "it is declared here"}}};
    });
}

} // namespace

void checkHostAccessSlowly(Address address, std::size_t bytes, bool writes, Address caller) {
    const std::scoped_lock lock(hostLock());
    if (deviceMemory.contains(address) || (mappedMemory.contains(address) && *shadow::of(address + bytes - 1) == 0))
        checkCudaMemory(address, writes, caller);
    if (heapMemory.contains(address)) checkHeap(address, bytes, writes, caller);
    if (deviceVariables.contains(address)) checkVariable(address, writes, caller);
    if (unfilledOnHost.contains(address)) checkUnfilled(address, bytes, writes, caller);
}

void watchDeviceVariable(const Range& range) { deviceVariables = spanning(deviceVariables, range); }

void watchUnfilled(const Range& onHost, Address onDevice, const Block& block) {
    constexpr std::size_t mostWatches = 4;
    const std::span flags(shadow::of(onDevice), onHost.bytes);
    std::uint8_t common = shadow::filled;
    for (const std::uint8_t byte : flags) common &= byte;
    if (common != 0) return;
    std::deque<Watch>& watches = host().watches;
    if (watches.empty() || watches.back().step != recorder().step || onHost.first < watches.back().first) {
        if (watches.size() == mostWatches) watches.pop_front();
        watches.push_back(
            {recorder().step, onHost.first, {}, {{callPlace(), "it is copied to the host here"}, block.origin()}});
    }
    Watch& watch = watches.back();
    watch.unfilled.resize(onHost.first - watch.first);
    for (const std::uint8_t byte : flags) watch.unfilled.push_back((byte & shadow::filled) == 0);
    spanWatches();
}

void forgetUnfilled(const Range& range) {
    if (!unfilledOnHost.overlaps(range) || runningWorker != nullptr) return;
    const std::scoped_lock lock(hostLock());
    std::erase_if(host().watches, [range](const Watch& watch) { return watch.range().overlaps(range); });
    spanWatches();
}

std::string distanceOutside(const Range& range, Address address) {
    if (address < range.first) return fmt::format("{} before the start of", bytesText(range.first - address));
    return address <= range.end() ? "just past the end of"
                                  : fmt::format("{} past the end of", bytesText(address - range.end()));
}

} // namespace texelscope::runtime
