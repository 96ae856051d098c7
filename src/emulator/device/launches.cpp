#include "emulator/device/launches.hpp"

#include "emulator/checks/launch_checks.hpp"
#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

Index3 sidesOf(const dim3& size) { return {size.x, size.y, size.z}; }

void showProgress(run_protocol::Progress& progress, const RunningLaunch& launch) {
    progress = {launch.number, launch.blocks()};
    launch.kernel.name.copy(progress.kernel.data(), progress.kernel.size() - 1);
}

} // namespace

std::vector<Address> RunningLaunch::argumentWords() const {
    std::vector<Address> words(queued.arguments.size() / sizeof(Address));
    std::ranges::copy(queued.arguments.first(words.size() * sizeof(Address)),
                      std::as_writable_bytes(std::span(words)).begin());
    return words;
}

/// Runs the first blocks alone and follows their global memory. If they race, the rest run in order too, so that the
/// output is the same in every run.
void Launcher::runBlocks(RunningLaunch& launch, RegisteredKernel::Probes& probes) {
    constexpr std::size_t mostProbes = 4;
    constexpr std::uint64_t probedThreads = 4096;
    constexpr std::size_t enoughAccesses = 1 << 16;
    Worker& worker = device_.workers.own();
    worker.join(launch);
    if (probes.count++ < mostProbes) {
        worker.races.beginProbe();
        const auto wantsMore = [&](std::uint64_t done) {
            return done < 2 ||
                   (done * launch.threadsInBlock() < probedThreads && worker.races.probedAccesses() < enoughAccesses);
        };
        for (std::uint64_t done = 0; done < launch.blocks() && wantsMore(done) && (done == 0 || worker.probing); ++done)
            worker.runBlocks(1, done + 1);
        probes.sawRace = worker.races.endProbe() || probes.sawRace;
    }
    if (probes.sawRace) worker.runBlocks(1, launch.blocks());
    else device_.workers.runOnAllCores(launch);
}

void Launcher::gather(const RunningLaunch& launch) {
    std::vector<ThreadTally*> tallies;
    tallies.reserve(launch.workers.size());
    for (Worker* worker : launch.workers) tallies.push_back(&worker->tally);
    for (Observation& observation : ThreadTally::takeSum(tallies)) device_.recorder.observe(std::move(observation));
    device_.sites.endLaunch();
    device_.bindings.endLaunch();
    if (!launch.recordsDetail) return;
    device_.detail.endLaunch(launch.number);
    if (std::optional<SharedChart> chart = SharedLog::takeBest(launch.workers))
        device_.detail.gathered.charts.push_back(std::move(*chart));
}

void Launcher::conclude(const RunningLaunch& launch) {
    std::vector<WriteLog> writes;
    bool hasSuspects = false;
    std::optional<Worker::Fault> first;
    for (Worker* worker : launch.workers) {
        writes.push_back(std::exchange(worker->writes, {}));
        hasSuspects = hasSuspects || worker->tally.hasSuspects();
        if (const auto& fault = worker->firstFault(); fault && (!first || fault->block < first->block)) first = fault;
    }
    device_.ledger.addLaunch(launch.place, launch.kernel.name, writes, hasSuspects);
    gather(launch);
    if (first) device_.errors.setFault(first->status);
    else checkDynamicSharedUse(device_, launch);
}

void Launcher::submit(const QueuedLaunch& queued) {
    Recorder& recorder = device_.recorder;
    RegisteredKernel* const kernel = device_.kernels.find(queued.kernel);
    if (kernel == nullptr) reject({BadArgument::Reason::NoSuchKernel}, cudaErrorInvalidDeviceFunction);
    TracedLaunch& traced = recorder.add(
        recorder.trace.launches,
        {{recorder.callPlace()}, kernel->name, sidesOf(queued.grid), sidesOf(queued.block), queued.sharedBytes});
    const LaunchBudget budget{queued.sharedBytes, kernel->mostDynamicBytes(), kernel->mostThreads};
    if (!judgeLaunch(queued.shape(), budget).empty())
        throw Refusal{cudaErrorInvalidValue, seen::RefusedLaunch{queued.shape(), budget}};
    const StreamId stream = device_.streams.require(queued.stream);
    if (device_.errors.hasFault()) return;

    RunningLaunch launch{queued, *kernel, ++count_, recorder.callPlace()};
    if (const bool isListed = traced.when.times == 1; isListed) {
        traced.number = launch.number;
        traced.stream = stream;
        launch.recordsDetail =
            device_.options.request.wantsDetail && device_.detail.beginLaunch(device_.memory.liveBlocks());
    }
    checkArguments(device_, launch);
    device_.references.refresh();
    showProgress(device_.progress, launch);
    running_ = &launch;
    runBlocks(launch, kernel->probes[launch.place.addresses]);
    running_ = nullptr;
    device_.progress.blocks = 0;
    device_.streams.countThreads(launch.blocks() * launch.threadsInBlock());
    conclude(launch);
}

void Launcher::gatherInterrupted() {
    if (running_ != nullptr) gather(*running_);
}

} // namespace texelscope::emulator
