#include "program/runtime/launch.hpp"

#include "program/runtime/calls.hpp"
#include "program/runtime/crew.hpp"
#include "program/runtime/ending.hpp"
#include "program/runtime/sites.hpp"
#include "program/runtime/streams.hpp"
#include "program/runtime/textures.hpp"

namespace texelscope::runtime {

namespace {

struct Configuration {
    dim3 grid;
    dim3 block;
    std::size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
    Place place;
};

/// A launch's arguments may launch kernels of their own.
thread_local std::vector<Configuration>* configurations = nullptr;
thread_local cudaError_t launchStatus = cudaSuccess;

struct KernelHistory {
    std::size_t probes = 0;
    bool races = false;
};

struct Launches {
    std::uint32_t count = 0;
    std::size_t mostSharedBytes = 48 << 10;
    const Grid* running = nullptr;
    std::map<std::pair<Address, std::vector<std::uint64_t>>, KernelHistory> histories;
};
Launches& launches() { return immortal<Launches>(); }

Index3 sidesOf(const dim3& size) { return {size.x, size.y, size.z}; }
Extent extentOf(const dim3& size) { return {size.x, size.y, size.z}; }
std::string sizeText(const dim3& size) { return fmt::format("{}", fmt::join(sidesOf(size), " x ")); }

std::string faultIn(const Configuration& asked, const texelscope_rt::Kernel& kernel) {
    if (std::string mistake = launchMistake({extentOf(asked.block), extentOf(asked.grid)}); !mistake.empty())
        return mistake;
    const std::size_t threads = saturatingProduct({asked.block.x, asked.block.y, asked.block.z});
    if (kernel.mostThreads > 0 && std::cmp_greater(threads, kernel.mostThreads))
        return fmt::format("its block has {} threads, and the kernel's __launch_bounds__ allows {}", threads,
                           kernel.mostThreads);
    if (asked.sharedBytes <= launches().mostSharedBytes) return "";
    return fmt::format(
        "it asks for {} of shared memory, and a block can have {} unless cudaFuncSetAttribute allows more",
        bytesText(asked.sharedBytes), launches().mostSharedBytes);
}

void gatherHits(const Grid& grid) {
    Hits all;
    for (Worker* worker : grid.crew) {
        for (auto& [key, hit] : std::exchange(worker->hits, {})) {
            const auto [entry, isNew] = all.try_emplace(key, hit);
            if (isNew) continue;
            Hit& kept = entry->second;
            if (hit.firstBlock < kept.firstBlock) std::swap(hit, kept);
            kept.finding.threads->count += hit.finding.threads->count;
            kept.furthest = std::max(kept.furthest, hit.furthest);
        }
    }
    std::vector<Hit*> inOrder;
    for (auto& [key, hit] : all) inOrder.push_back(&hit);
    std::ranges::sort(inOrder, {}, [](const Hit* hit) { return std::pair(hit->firstBlock, hit->order); });
    for (Hit* hit : inOrder) {
        ProgramFinding& finding = hit->finding;
        if (hit->conclude && !hit->conclude(finding, hit->furthest)) continue;
        // These are looked for only in the first blocks.
        if (finding.id == FindingId::GlobalRace || finding.id == FindingId::FetchOfWritten) finding.threads->count = 0;
        recorder().report(std::move(finding));
    }
}

/// A device variable's name gives the host the address of its own copy.
void checkArguments(const Grid& grid) {
    for (const Address word : grid.argumentWords()) {
        const Variable* variable = image().variables.contains(word) ? variableAt(word) : nullptr;
        if (variable == nullptr || variable->kind != MemoryKind::Variable || variable->addressWasAsked) continue;
        recorder().report(
            {.id = FindingId::HostPointerOnDevice,
             .place = grid.place,
             .message =
                 fmt::format("the host passes the address of the device variable {0}. With a GPU that is the address "
                             "of the host's own "
                             "copy, so the kernel fails there. Name {0} inside the kernel, or ask cudaGetSymbolAddress",
                             variable->name),
             .related = {{variable->declaredAt, "it is declared here"}}});
    }
}

/// Runs the first blocks alone and follows their global memory. If they race, the rest run in order too, so that the
/// output is the same in every run.
void runBlocks(Grid& grid) {
    constexpr std::size_t mostProbes = 4;
    constexpr std::uint64_t probedThreads = 4096;
    constexpr std::size_t enoughAccesses = 1 << 16;
    Worker& worker = ownWorker();
    worker.join(grid);
    KernelHistory& history =
        launches().histories[{reinterpret_cast<Address>(grid.kernel.runThread), grid.place.addresses}];
    if (history.probes++ < mostProbes) {
        worker.races.beginProbe();
        const auto wantsMore = [&](std::uint64_t done) {
            return done < 2 ||
                   (done * grid.threadsInBlock() < probedThreads && worker.races.probedAccesses() < enoughAccesses);
        };
        for (std::uint64_t done = 0; done < grid.blocks() && wantsMore(done) && (done == 0 || worker.probing); ++done)
            worker.runBlocks(1, done + 1);
        history.races = worker.races.endProbe() || history.races;
    }
    if (history.races) worker.runBlocks(1, grid.blocks());
    else runOnAllCores(grid);
}

void gather(const Grid& grid) {
    gatherHits(grid);
    endLaunchForSites();
    if (!grid.watched) return;
    endWatching(grid.number);
    SharedLog::keepBest(grid.crew);
}

void conclude(const Grid& grid) {
    enterLaunch(grid);
    gather(grid);
    std::optional<std::pair<std::uint64_t, cudaError_t>> first;
    for (const Worker* worker : grid.crew) {
        if (worker->firstFault && (!first || *worker->firstFault < *first)) first = worker->firstFault;
    }
    if (first) spoilDevice(first->second);
    else if (grid.sharedBytes > 0 &&
             std::ranges::none_of(grid.crew, [](const Worker* worker) { return worker->shared.usedDynamic(); }))
        recorder().report({FindingId::DynamicSharedUnused, Severity::Note, grid.place,
                           fmt::format("the launch asks for {} of dynamic shared memory, and no thread uses it. Only "
                                       "an extern __shared__ array needs that third argument",
                                       bytesText(grid.sharedBytes))});
}

void run(const Configuration& asked, const texelscope_rt::Kernel& kernel) {
    const bool isKept =
        recorder().add(recorder().trace.launches,
                       {{callPlace()}, kernel.name, sidesOf(asked.grid), sidesOf(asked.block), asked.sharedBytes});
    if (const std::string fault = faultIn(asked, kernel); !fault.empty())
        throw Refusal{cudaErrorInvalidValue, fault, FindingId::LaunchInvalid};
    requireStream(asked.stream);
    if (deviceIsSpoilt()) return;
    Grid grid{
        kernel, asked.grid, asked.block, asked.sharedBytes, ++launches().count, callPlace(), isKept && beginWatching()};
    if (isKept) recorder().trace.launches.back().number = grid.number;
    checkArguments(grid);
    refreshReferences();
    progress() = {grid.number, grid.blocks()};
    std::strncpy(progress().kernel.data(), kernel.name, progress().kernel.size() - 1);
    launches().running = &grid;
    runBlocks(grid);
    launches().running = nullptr;
    progress().blocks = 0;
    advanceEventClock(grid.blocks() * grid.threadsInBlock());
    conclude(grid);
}

} // namespace

void allowDynamicShared(std::size_t bytes) { launches().mostSharedBytes = std::max(launches().mostSharedBytes, bytes); }

void gatherInterruptedLaunch() {
    if (launches().running != nullptr) gather(*launches().running);
}

} // namespace texelscope::runtime

using namespace texelscope;
using namespace texelscope::runtime;

void texelscopeConfigure(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
    if (runningWorker != nullptr) endAsNotCovered("a launch inside a kernel (dynamic parallelism)");
    if (configurations == nullptr) configurations = new std::vector<Configuration>;
    configurations->push_back({grid, block, sharedBytes, stream, here()});
}

void texelscopeLaunch(const texelscope_rt::Kernel* kernel) {
    if (runningWorker != nullptr || configurations == nullptr || configurations->empty()) {
        Place caller = here();
        if (caller.addresses.size() > 1) caller.addresses.erase(caller.addresses.begin());
        endWith({.id = FindingId::CompileError,
                 .place = caller,
                 .message = fmt::format(
                     "{} is a kernel, and nvcc refuses a call of it that has no <<<blocks, threads>>>", kernel->name)});
    }
    const Configuration asked = configurations->back();
    configurations->pop_back();
    const std::string name = fmt::format("the launch of {}", kernel->name);
    launchStatus = call(
        name, fmt::format("{} blocks of {} threads", sizeText(asked.grid), sizeText(asked.block)), Timing::Queued,
        [&] { run(asked, *kernel); }, asked.place);
}

cudaError_t texelscopeLaunchStatus() { return launchStatus; }
