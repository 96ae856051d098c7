#include "program/runtime/shared_memory.hpp"

#include "program/runtime/ending.hpp"
#include "program/runtime/host_checks.hpp"
#include "program/runtime/worker.hpp"

namespace texelscope::runtime {

namespace {

constexpr std::size_t slotBytes = std::size_t{16} << 20;
constexpr std::size_t mostVariables = 4096;
constexpr std::size_t mostStaticBytes = 48 << 10;
constexpr int widestCellBits = 4;

} // namespace

SharedMemory::SharedMemory(Worker& worker) : worker_(worker), addresses_(reserve({0, mostVariables * slotBytes})) {
    // The names must stay where they are, since a race that is not yet settled points to one.
    variables_.reserve(mostVariables);
    addVariable("the dynamic shared memory", 0, 0);
}

Address SharedMemory::addVariable(const char* name, std::size_t bytes, std::size_t elementBytes) {
    if (variables_.size() == mostVariables) endAsNotCovered("a program with over 4,000 shared variables");
    if (bytes > mostStaticBytes) {
        endWith({.id = FindingId::CompileError,
                 .place = here(),
                 .message =
                     fmt::format("{} takes {} of shared memory, and nvcc refuses a kernel that declares more than {}",
                                 name, bytesText(bytes), mostStaticBytes)});
    }
    const Address first = addresses_.first + variables_.size() * slotBytes + slotBytes / 2;
    variables_.push_back({name,
                          {first, bytes},
                          elementBytes,
                          here(),
                          widestCellBits,
                          std::vector<Cell>(divideUp(bytes, 1U << widestCellBits))});
    return first;
}

void SharedMemory::beginLaunch(std::size_t dynamicBytes) {
    Variable& dynamic = variables_[0];
    dynamic.used = false;
    if (dynamic.range.bytes == dynamicBytes) return;
    dynamic.range.bytes = dynamicBytes;
    dynamic.cellBits = widestCellBits;
    dynamic.cells.assign(divideUp(dynamicBytes, 1U << widestCellBits), {});
}

void SharedMemory::splitCells(Variable& variable, int cellBits) {
    worker_.races.settle();
    std::vector<Cell> finer(variable.cells.size() << (variable.cellBits - cellBits));
    for (std::size_t i = 0; i < finer.size(); ++i) finer[i] = variable.cells[i >> (variable.cellBits - cellBits)];
    variable.cells = std::move(finer);
    variable.cellBits = cellBits;
}

void SharedMemory::reportOutside(const Variable& variable, const Access& access) {
    if (worker_.watched) worker_.sharedLog.mark(SharedHazard::OutOfBounds);
    worker_.report(FindingId::SharedOutOfBounds, access.caller, [&] {
        const std::string_view verb = access.writes() ? "writes" : "reads";
        if (variable.elementBytes == 0) {
            return ProgramFinding{
                .message = fmt::format(
                    "a thread {} byte {} of the dynamic shared memory, and the launch asks for {}. Its third "
                    "argument gives that size, in bytes",
                    verb, static_cast<std::ptrdiff_t>(access.address - variable.range.first),
                    bytesText(variable.range.bytes)),
                .related = {{worker_.grid->place, "the kernel is launched here"}}};
        }
        const auto element = static_cast<std::ptrdiff_t>(variable.elementBytes);
        const auto offset = static_cast<std::ptrdiff_t>(access.address - variable.range.first);
        return ProgramFinding{
            .message = fmt::format(
                "a thread {} element {} of the shared {}, which has elements 0 to {}. A GPU reports nothing, "
                "and uses whatever lies there. Guard the index, or make the array larger",
                verb, offset < 0 ? (offset + 1) / element - 1 : offset / element, variable.name,
                variable.range.bytes / variable.elementBytes - 1),
            .related = {{variable.declaredAt, fmt::format("{} is declared here", variable.name)}}};
    });
    if (access.bytes > slotBytes / 2 || variable.range.overlaps({access.address, access.bytes}))
        worker_.fault(cudaErrorIllegalAddress);
    if (access.reads()) std::memset(at(access.address), 0, access.bytes);
}

void SharedMemory::readUnwritten(const Variable& variable, std::span<const Cell> cells, const Access& access) {
    const std::uint64_t blockStart = worker_.scheduler.clock().blockStart;
    if (std::ranges::any_of(cells, [&](const Cell& cell) { return cell.write.time >= blockStart; })) return;
    // What an earlier block left would depend on which core ran it.
    std::memset(at(access.address), 0, access.bytes);
    if (worker_.watched) worker_.sharedLog.mark(SharedHazard::Unwritten);
    worker_.report(FindingId::SharedUnwritten, access.caller, [&] {
        return ProgramFinding{
            .severity = Severity::Warning,
            .message = fmt::format(
                "a thread reads an element of {} that no thread of its block has written. Shared memory does not "
                "start cleared: it is 0 here, and holds leftovers on a GPU. That is harmless only if the value is "
                "never used",
                variable.name),
            .related = {{variable.elementBytes != 0 ? variable.declaredAt : Place(),
                         fmt::format("{} is declared here", variable.name)}}};
    });
}

std::vector<SharedArray> SharedMemory::arrays() const {
    std::vector<SharedArray> all;
    all.reserve(variables_.size());
    for (const Variable& variable : variables_)
        all.push_back({variable.name, variable.range.bytes, variable.elementBytes});
    return all;
}

void SharedMemory::check(const Access& access) {
    const std::size_t slot = (access.address - addresses_.first) / slotBytes;
    Variable& variable = variables_[std::min(slot, variables_.size() - 1)];
    variable.used = true;
    if (worker_.watched) [[unlikely]]
        worker_.sharedLog.add(access, std::min(slot, variables_.size() - 1), variable.range.first);
    if (!variable.range.holds(access.address, access.bytes)) [[unlikely]] {
        reportOutside(variable, access);
        return;
    }
    const std::size_t offset = access.address - variable.range.first;
    if (const int bits = std::countr_zero(offset | access.bytes); bits < variable.cellBits) [[unlikely]]
        splitCells(variable, bits);
    const std::span cells(&variable.cells[offset >> variable.cellBits], access.bytes >> variable.cellBits);
    if (access.reads() && cells[0].write.time < worker_.scheduler.clock().blockStart) [[unlikely]]
        readUnwritten(variable, cells, access);
    worker_.races.touch(cells, access, variable.name.c_str());
}

} // namespace texelscope::runtime
