#include "emulator/checks/shared_checks.hpp"

#include "emulator/device/worker.hpp"

namespace texelscope::emulator {

namespace {

void splitCells(Worker& worker, SharedVariable& variable, int cellBits) {
    worker.races.settle();
    constexpr int widestCellBits = 4;
    cellBits = std::min(cellBits, widestCellBits);
    std::vector<Cell> finer(divideUp(variable.range.bytes, std::size_t{1} << cellBits));
    for (std::size_t i = 0; i < finer.size() && !variable.cells.empty(); ++i)
        finer[i] = variable.cells[i >> (variable.cellBits - cellBits)];
    variable.cells = std::move(finer);
    variable.cellBits = cellBits;
}

[[gnu::noinline]] void outsideVariable(Worker& worker, const SharedVariable& variable, const Access& access) {
    if (worker.recordsDetail) worker.sharedLog.mark(SharedHazard::OutOfBounds);
    Observation& observation = worker.observe(access.caller, [&] {
        return seen::SharedOverrun{access.seenIn(variable.range), variable.seen, variable.elementBytes};
    });
    if (access.bytes > SharedMemory::slotBytes / 2 || variable.range.overlaps({access.address, access.bytes}))
        worker.fault(observation, cudaErrorIllegalAddress);
    if (access.reads()) std::memset(at(access.address), 0, access.bytes);
}

[[gnu::noinline]] void checkWritten(Worker& worker, const SharedVariable& variable, std::span<const Cell> cells,
                                    const Access& access) {
    const std::uint64_t blockStart = worker.scheduler.clock().blockStart;
    if (std::ranges::any_of(cells, [&](const Cell& cell) { return cell.write.time >= blockStart; })) return;
    // What an earlier block left would depend on which core ran it.
    std::memset(at(access.address), 0, access.bytes);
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
    if (const int bits = std::countr_zero(offset | access.bytes); bits < variable.cellBits) [[unlikely]]
        splitCells(worker, variable, bits);
    const std::span cells(&variable.cells[offset >> variable.cellBits], access.bytes >> variable.cellBits);
    if (access.reads() && cells[0].write.time < worker.scheduler.clock().blockStart) [[unlikely]]
        checkWritten(worker, variable, cells, access);
    worker.races.touch(cells, access, &variable.seen);
}

} // namespace texelscope::emulator
