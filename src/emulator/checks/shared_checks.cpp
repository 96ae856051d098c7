#include "emulator/checks/shared_checks.hpp"

#include "emulator/device/worker.hpp"

namespace texelscope::emulator {

namespace {

[[gnu::noinline]] void outsideVariable(Worker& worker, const SharedVariable& variable, const Access& access) {
    if (worker.recordsDetail) worker.sharedLog.mark(SharedHazard::OutOfBounds);
    Observation& observation = worker.observe(access.caller, [&] {
        return seen::SharedOverrun{access.seenIn(variable.range), variable.seen, variable.elementBytes};
    });
    if (access.bytes > SharedMemory::slotBytes / 2 || variable.range.overlaps({access.address, access.bytes}))
        worker.fault(observation, cudaErrorIllegalAddress);
    if (access.reads()) std::memset(at(access.address), 0, access.bytes);
}

/// What an earlier block left would depend on which core ran it.
void clearUnwritten(std::span<const Cell> cells, const Access& access, std::uint64_t blockStart) {
    const std::size_t cellBytes = access.bytes / cells.size();
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].write.time < blockStart) std::memset(at(access.address + i * cellBytes), 0, cellBytes);
    }
}

[[gnu::noinline]] void checkWritten(Worker& worker, const SharedVariable& variable, std::span<const Cell> cells,
                                    const Access& access) {
    const std::uint64_t blockStart = worker.scheduler.clock().blockStart;
    const auto isWritten = [&](const Cell& cell) { return cell.write.time >= blockStart; };
    if (std::ranges::all_of(cells, [&](const Cell& cell) { return isWritten(cell) && cell.write.storedUnset; }))
        worker.observe(access.caller, [&] { return seen::UnsetValue{variable.lastUnset}; });
    if (std::ranges::any_of(cells, isWritten)) return;
    if (worker.recordsDetail) worker.sharedLog.mark(SharedHazard::Unwritten);
    worker.observe(access.caller, [&] { return seen::UnwrittenSharedRead{variable.seen}; });
}

} // namespace

void checkSharedAccess(Worker& worker, const Access& access) {
    const std::size_t index = worker.shared.indexAround(access.address);
    SharedVariable& variable = worker.shared[index];
    variable.used = true;
    if (worker.recordsDetail) [[unlikely]]
        worker.sharedLog.add(access, index, variable.range.first);
    if (!variable.range.holds(access.address, access.bytes)) [[unlikely]] {
        outsideVariable(worker, variable, access);
        return;
    }
    const std::size_t offset = access.address - variable.range.first;
    if (!variable.cells.suit(offset, access.bytes)) [[unlikely]] {
        worker.races.settle();
        variable.cells.split(variable.range.bytes, offset, access.bytes);
    }
    const std::span cells = variable.cells.at(offset, access.bytes);
    const std::uint64_t blockStart = worker.scheduler.clock().blockStart;
    const bool isDoubtful = access.reads() && (cells[0].write.time < blockStart || cells[0].write.storedUnset);
    if (isDoubtful || cells.size() > 1) clearUnwritten(cells, access, blockStart);
    if (isDoubtful) [[unlikely]]
        checkWritten(worker, variable, cells, access);
    worker.races.touch(cells, access, &variable);
}

void markSharedUnset(Worker& worker, const Range& range, SeenVariable unset) {
    SharedVariable& variable = worker.shared[worker.shared.indexAround(range.first)];
    const std::size_t offset = range.first - variable.range.first;
    if (!variable.range.holds(range.first, range.bytes) || !variable.cells.suit(offset, range.bytes)) return;
    for (Cell& cell : variable.cells.at(offset, range.bytes)) cell.write.storedUnset = true;
    variable.lastUnset = std::move(unset);
}

} // namespace texelscope::emulator
