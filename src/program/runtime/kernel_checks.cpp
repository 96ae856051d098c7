#include "program/runtime/kernel_checks.hpp"

#include "program/runtime/calls.hpp"
#include "program/runtime/host_checks.hpp"
#include "program/runtime/watch.hpp"

namespace texelscope::runtime {

namespace {

/// A GPU maps memory in large pages, so it does not notice a smaller overrun.
constexpr std::size_t unnoticedOverrun = 1 << 20;

std::string_view verbOf(const Access& access) {
    if (access.use == Use::Fetch) return "fetches";
    if (access.use == Use::Atomic) return "atomically changes";
    return access.writes() ? "writes" : "reads";
}

/// Clang checks reads of threadIdx and its like too.
bool isBuiltIn(Address address) {
    return std::ranges::any_of(
        std::array{&texelscope_threadIdx, &texelscope_blockIdx, &texelscope_blockDim, &texelscope_gridDim},
        [&](const uint3* variable) { return Range{addressOf(variable), sizeof(uint3)}.contains(address); });
}

void logWrite(Worker& worker, const Access& access) {
    if (access.writes() && worker.followsWrites && keepsLedger()) worker.writes.add(access, worker.threadHadFault());
}

Remark launchOf(const Worker& worker) { return {worker.grid->place, "the kernel is launched here"}; }

[[noreturn]] void illegalAccess(Worker& worker, const Access& access, FindingId id,
                                const std::function<ProgramFinding()>& describe) {
    worker.report(id, access.caller, [&] {
        ProgramFinding finding = describe();
        finding.message += ". The kernel fails with cudaErrorIllegalAddress, and so does every later call";
        finding.related.push_back(launchOf(worker));
        finding.stopsWork = true;
        return finding;
    });
    worker.fault(cudaErrorIllegalAddress);
}

[[noreturn]] void wildAccess(Worker& worker, const Access& access) {
    illegalAccess(worker, access, FindingId::OutOfBounds, [&] {
        constexpr Address firstMapped = 0x400000;
        const bool neverSet = access.address >> 40 == 0xFEFEFE || access.address >> 40 == 0xAAAAAA;
        std::string_view where = "at an address far from any memory. Look for a negative or huge index, or for data "
                                 "that is used as a pointer";
        if (access.address < firstMapped)
            where = "through a null pointer. Check that cudaMalloc set the pointer that the kernel gets";
        if (neverSet)
            where = "through a pointer that was never given a value. Check that cudaMalloc set the pointer that the "
                    "kernel gets";
        return ProgramFinding{.message = fmt::format("a thread {} {}", verbOf(access), where),
                              .mayFollow = neverSet || access.address < firstMapped};
    });
}

[[noreturn]] void hostAccess(Worker& worker, const Access& access) {
    illegalAccess(worker, access, FindingId::HostPointerOnDevice, [&] {
        const bool global = image().variables.contains(access.address);
        ProgramFinding finding{
            .message = fmt::format(
                "a thread {} the host's memory, which a kernel cannot reach. Copy the data, and whatever it "
                "points to, into memory from cudaMalloc{}",
                verbOf(access), global ? ", or declare the global variable __device__" : "")};
        if (heapMemory.contains(access.address))
            finding.related = {{{{heapHeaderAt(access.address).allocatedAt}}, "the host allocates that memory here"}};
        return finding;
    });
}

std::string overrunText(const Access& access, const Range& range, std::string_view name, bool hasPadding = false) {
    const auto offset = static_cast<std::ptrdiff_t>(access.address - range.first);
    const auto element = static_cast<std::ptrdiff_t>(access.bytes);
    if (hasPadding || offset % element != 0 || range.bytes % access.bytes != 0)
        return fmt::format("a thread {} {} {}, which has {}", verbOf(access), distanceOutside(range, access.address),
                           name, bytesText(range.bytes));
    return fmt::format("a thread {} element {} of {}, which has room for {} of {} each", verbOf(access),
                       offset / element, name, range.bytes / access.bytes, bytesText(access.bytes));
}

void outsideBlock(Worker& worker, const Access& access) {
    const BlockPointer block = blockAround(access.address);
    if (!block || access.bytes > block->reserved.end() - access.address) wildAccess(worker, access);
    if (block->kind == MemoryKind::Array) {
        illegalAccess(worker, access, FindingId::PointerTypeMismatch, [&] {
            return ProgramFinding{
                .message = fmt::format(
                    "a thread {} through a cudaArray_t, which is a handle and not the address of the texels. A kernel "
                    "reaches an array only through a texture or a surface",
                    verbOf(access)),
                .related = {block->origin()}};
        });
    }
    if (block->freedAt) {
        worker.report(FindingId::MemoryFreed, access.caller, [&] {
            return ProgramFinding{
                .message = fmt::format(
                    "a thread {} memory that has been freed. On a GPU that may work, fail, or touch another block",
                    verbOf(access)),
                .related = {{*block->freedAt, "it is freed here"}, launchOf(worker)}};
        });
        return;
    }
    Hit& hit = worker.report(FindingId::OutOfBounds, access.caller, [&] {
        return ProgramFinding{.message = overrunText(access, block->range, "an allocation", block->rows.pitch != 0),
                              .related = {block->origin(), launchOf(worker)},
                              .mayFollow = access.use == Use::Fetch};
    });
    hit.furthest = std::max(hit.furthest, access.address + access.bytes);
    if (!hit.conclude) {
        hit.conclude = [range = block->range, pitched = block->rows.pitch != 0,
                        element = access.bytes](ProgramFinding& finding, Address furthest) {
            if (pitched && furthest > range.end() + range.bytes / 2) {
                finding.message +=
                    ". A pitch counts bytes, so row y starts at (char*)base + y * pitch, and not at base[y * pitch]";
                return true;
            }
            const bool countsElements = element > 1 && furthest == range.first + range.bytes * element;
            finding.message +=
                countsElements
                    ? ". The allocation's size seems to count elements: it wants bytes, so multiply by sizeof"
                    : ". A GPU seldom notices, and touches whatever lies there. Check the index, and the guard that "
                      "stops the threads past the end";
            return true;
        };
    }
    const Range unnoticed{block->range.first - unnoticedOverrun, block->range.bytes + 2 * unnoticedOverrun};
    if (unnoticed.holds(access.address, access.bytes)) return;
    hit.finding.stopsWork = true;
    worker.fault(cudaErrorIllegalAddress);
}

/// Indexing by the width ends where packed rows would. A kernel that only overhangs each row goes further.
void inPadding(Worker& worker, const Access& access, bool unfilled) {
    Hit& hit = worker.report(FindingId::PitchIgnored, access.caller,
                             [] { return ProgramFinding{.severity = Severity::Warning}; });
    const BlockPointer block = blockAround(access.address);
    hit.furthest = std::max(hit.furthest, access.address);
    if (hit.conclude) return;
    hit.conclude = [block, access, unfilled](ProgramFinding& finding, Address furthest) {
        const PitchedRows& rows = block->rows;
        const std::size_t reached = furthest - block->range.first;
        finding.related = {block->origin()};
        if (access.use != Use::Fetch && reached < rows.rowBytes * rows.count) {
            finding.message = fmt::format(
                "a thread {} the padding after a row, as when pitched memory is indexed by its width. A row holds {}, "
                "but row i starts at (char*)base + i * {}, the pitch",
                verbOf(access), bytesText(rows.rowBytes), rows.pitch);
            return true;
        }
        finding.id = FindingId::PaddingRead;
        finding.mayFollow = true;
        finding.message = fmt::format("a thread {} past the end of a row, in padding that nothing has filled. It is 0 "
                                      "here, and holds leftovers on a "
                                      "GPU. Keep x below the width",
                                      verbOf(access));
        return access.reads() && unfilled;
    };
}

void checkConstant(Worker& worker, const Variable& variable, const Access& access) {
    const auto declared = [&] { return Remark{variable.declaredAt, "it is declared here"}; };
    if (access.writes()) {
        worker.report(FindingId::CompileError, access.caller, [&] {
            return ProgramFinding{
                .message = fmt::format(
                    "a thread writes {}, but only the host can set a __constant__ variable, with cudaMemcpyToSymbol",
                    variable.name),
                .related = {declared()}};
        });
    } else if (variable.awaitsValue) {
        worker.report(FindingId::MemoryUnfilled, access.caller, [&] {
            return ProgramFinding{.severity = Severity::Warning,
                                  .message = fmt::format("a thread reads {}, which is still all zeros: nothing has set "
                                                         "it. Call cudaMemcpyToSymbol before the launch",
                                                         variable.name),
                                  .related = {declared()},
                                  .mayFollow = true};
        });
    }
}

void checkGlobalVariable(Worker& worker, const Access& access) {
    const Variable* variable = variableNear(access.address);
    if (variable != nullptr && variable->range.holds(access.address, access.bytes)) {
        if (variable->isConstant) checkConstant(worker, *variable, access);
        logWrite(worker, access);
        if (worker.probing) worker.races.probe(access);
        else if (!variable->awaitsValue) worker.lastVariable = variable->range;
        return;
    }
    const bool inImage = image().variables.contains(access.address);
    if (inImage && globalsAreTrusted) return;
    const auto isHostGlobal = [](Address word) {
        return image().variables.contains(word) && variableAt(word) == nullptr;
    };
    if (variable == nullptr || !inImage || std::ranges::any_of(worker.grid->argumentWords(), isHostGlobal))
        hostAccess(worker, access);
    Hit& hit = worker.report(FindingId::OutOfBounds, access.caller, [&] {
        return ProgramFinding{.message = overrunText(access, variable->range, variable->name),
                              .related = {{variable->declaredAt, "it is declared here"}}};
    });
    if (!access.writes()) return;
    hit.finding.stopsWork = true;
    worker.scheduler.abandon();
}

void checkHeapAccess(Worker& worker, const Access& access) {
    const HeapHeader& header = heapHeaderAt(access.address);
    if (header.allocatedAt == 0) wildAccess(worker, access);
    if (!header.onDevice) {
        checkGlobalVariable(worker, access);
    } else if (!header.data().holds(access.address, access.bytes)) {
        illegalAccess(worker, access, header.freed ? FindingId::MemoryFreed : FindingId::OutOfBounds, [&] {
            return ProgramFinding{.message = header.freed
                                                 ? fmt::format("a thread {} memory that has been freed", verbOf(access))
                                                 : overrunText(access, header.data(), "an allocation"),
                                  .related = {{{{header.allocatedAt}}, "a thread allocates it here"}}};
        });
    }
}

} // namespace

void reportUnfilled(Worker& worker, const Access& access, const std::function<std::string()>& what) {
    worker.report(FindingId::MemoryUnfilled, access.caller, [&] {
        const BlockPointer block = blockAround(access.address);
        ProgramFinding finding{
            .severity = Severity::Warning,
            .message =
                fmt::format("a thread {} {}, which nothing has filled. It is 0 here, and holds leftovers on a GPU. {}",
                            verbOf(access),
                            what ? what()
                                 : fmt::format("byte {} of {}", access.address - block->range.first,
                                               block->kind == MemoryKind::Array ? "an array" : "a block"),
                            block->source.place.empty() ? "Copy data there or clear it first"
                                                        : "Check the copy's size and position"),
            .related = {block->origin()},
            .mayFollow = true};
        if (!block->source.place.empty())
            finding.related.push_back({block->source.place, fmt::format("the last copy into it is here, and moves {}",
                                                                        bytesText(block->source.bytes))});
        return finding;
    });
}

bool isOrdinary(const Range& range) {
    // All are the same if each equals the next, and the library compares far faster than a loop does.
    const std::uint8_t* const flags = shadow::of(range.first);
    return range.bytes == 0 || (flags[0] == shadow::ordinary && std::memcmp(flags, flags + 1, range.bytes - 1) == 0);
}

void checkCudaAccess(Worker& worker, const Access& access) {
    if (!cudaMemory.holds(access.address, access.bytes)) wildAccess(worker, access);
    const std::span flags(shadow::of(access.address), access.bytes);
    if ((flags.front() & flags.back() & shadow::allocated) == 0) {
        outsideBlock(worker, access);
        return;
    }
    // A struct's own padding is never filled, so only a read that finds nothing at all counts.
    const bool unfilled = std::ranges::none_of(flags, [](std::uint8_t byte) { return (byte & shadow::filled) != 0; });
    if ((flags.front() & shadow::padding) != 0) inPadding(worker, access, unfilled);
    else if (unfilled && access.reads()) reportUnfilled(worker, access);
    if (access.writes())
        for (std::uint8_t& byte : flags) byte |= shadow::filled;
    if (worker.probing) worker.races.probe(access);
    if (worker.watched) markAccess(access);
    if ((flags.front() & shadow::padding) == 0) logWrite(worker, access);
}

void checkAnyAccess(const Access& access) {
    if (access.bytes == 0) return;
    if (runningWorker != nullptr) checkKernelAccess(*runningWorker, access);
    else checkHostAccess(access.address, access.bytes, access.writes(), access.caller);
}

void checkKernelAccess(Worker& worker, const Access& access) {
    const Address address = access.address;
    if (worker.shared.addresses().contains(address)) {
        worker.shared.check(access);
    } else if (cudaMemory.contains(address)) {
        checkCudaAccess(worker, access);
    } else if (worker.scheduler.stacks().contains(address) || worker.threadLocals.contains(address) ||
               isBuiltIn(address)) {
        return;
    } else if (image().constants.contains(address) || image().fixedAfterLoading.contains(address)) {
        if (access.writes()) hostAccess(worker, access);
    } else if (heapMemory.contains(address)) {
        checkHeapAccess(worker, access);
    } else {
        constexpr Range librariesAndStacks{0x7000'0000'0000, 0x1000'0000'0000};
        constexpr Address nearImage = Address{1} << 31;
        const bool isHosts =
            librariesAndStacks.contains(address) || (address >= image().variables.first && address < nearImage);
        if (!isHosts) wildAccess(worker, access);
        checkGlobalVariable(worker, access);
    }
}

} // namespace texelscope::runtime
