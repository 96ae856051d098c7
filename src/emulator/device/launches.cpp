#include "emulator/device/launches.hpp"

#include "emulator/checks/launch_checks.hpp"
#include "emulator/device/device.hpp"
#include "emulator/device/filled.hpp"
#include "emulator/replay/answering.hpp"

namespace texelscope::emulator {

namespace {

Index3 sidesOf(const dim3& size) { return {size.x, size.y, size.z}; }

std::vector<Address> wordsOf(std::span<const std::byte> arguments) {
    std::vector<Address> words(arguments.size() / sizeof(Address));
    std::ranges::copy(arguments.first(words.size() * sizeof(Address)),
                      std::as_writable_bytes(std::span(words)).begin());
    return words;
}

void noteArguments(Device& device, const QueuedLaunch& queued) {
    for (const Address word : wordsOf(queued.arguments)) {
        const TextureObject* const texture = device.textures.find(word);
        const BlockPointer block = texture != nullptr ? texture->block : device.memory.blockAround(word);
        if (block) device.recorder.noteMemory(block->allocatedAt);
    }
}

/// Returns whether the run has also written one of them.
bool addWholeReads(const RunningLaunch& launch, LockstepRecord& record, RunTouches& touches) {
    std::vector<Range> all;
    for (const Worker* worker : launch.workers)
        std::ranges::copy(worker->warps.memory.wholeReads.all(), std::back_inserter(all));
    std::ranges::sort(all, {}, &Range::first);
    bool isAnyWritten = false;
    for (const Range& buffer : all) {
        touches.readWhole.add(buffer);
        if (!touches.changed.firstIn(buffer)) continue;
        if (!record.mayWrite(buffer)) record.readAndWritten.push_back(buffer);
        isAnyWritten = true;
    }
    return isAnyWritten;
}

/// Returns whether another run in lockstep may do better than this one.
bool learnFromRun(RunningLaunch& launch, LockstepRecord& record, const RunTouches& touches) {
    bool hasPhase = false;
    bool needsOneCore = false;
    for (const Worker* worker : launch.workers) {
        const LockstepLesson& learnt = worker->warps.learnt;
        if (learnt.phase && !record.records(*learnt.phase)) record.recordedPhases.push_back(*learnt.phase);
        hasPhase = hasPhase || learnt.phase;
        needsOneCore = needsOneCore || learnt.needsOneCore;
    }
    // On several cores, a flag would look mixed.
    if (needsOneCore || !touches.newlyMixed.empty()) record.needsOneCore = needsOneCore;
    if (!needsOneCore && !touches.newlyMixed.empty()) launch.search.addMixed(touches.newlyMixed);
    return hasPhase || needsOneCore || !touches.newlyMixed.empty();
}

/// Returns whether it is worth running the launch again with only its failed blocks out of lockstep.
bool setFailedBlocksApart(RunningLaunch& launch, const RunTouches& touches) {
    const auto isHopeless = [](const Worker* worker) { return worker->warps.learnt.isHopeless; };
    if (!touches.contestedLines.empty() || std::ranges::any_of(launch.workers, isHopeless)) return false;
    for (const Worker* worker : launch.workers)
        std::ranges::copy(worker->warps.learnt.blocks, std::back_inserter(launch.blocksForThreads));
    std::ranges::sort(launch.blocksForThreads);
    return true;
}

bool showsHazard(const SharedChart& chart) {
    return std::ranges::any_of(chart.touches.view(),
                               [](const SharedTouch& touch) { return touch.hazard != SharedHazard::None; });
}

void showProgress(run_protocol::Progress& progress, const RunningLaunch& launch) {
    progress = {launch.number, launch.blocks()};
    launch.kernel.name.copy(progress.kernel.data(), progress.kernel.size() - 1);
}

} // namespace

TracedLaunch RunningLaunch::traced() const {
    return {{place}, kernel.name, sidesOf(queued.grid), sidesOf(queued.block), queued.sharedBytes, number};
}

std::vector<Address> RunningLaunch::argumentWords() const { return wordsOf(queued.arguments); }

std::vector<std::pair<const texelscope_rt::Parameter*, Address>> RunningLaunch::pointerArguments() const {
    std::vector<std::pair<const texelscope_rt::Parameter*, Address>> pointers;
    for (const texelscope_rt::Parameter& parameter : kernel.parameters) {
        if (parameter.type.pointers != 0)
            std::memcpy(&pointers.emplace_back(&parameter, 0).second, &queued.arguments[parameter.offset],
                        sizeof(Address));
    }
    return pointers;
}

RunTouches Launcher::runOnce(RunningLaunch& launch) {
    Worker& own = device_.workers.own();
    own.join(launch);
    launch.runStart = std::chrono::steady_clock::now();
    const bool needsOneCore = launch.needsOneCore || (launch.isInLockstep && launch.kernel.lockstep.needsOneCore);
    if (launch.search.isInOrder() || launch.onlySeeksChart || launch.onlyBlock) own.runBlocks(1);
    else device_.workers.runOnCores(launch, needsOneCore ? 1 : device_.options.cores);
    RunTouches touches = Touches::takeSum(launch.workers);
    if (launch.needsOneCore && launch.workers.size() > 1) {
        takeBack(launch, touches);
        return runOnce(launch);
    }
    for (const UsedBytes& texture : device_.bindings.unfollowed()) {
        const std::vector<ByteSet::Piece>& rows = texture.bytes.pieces();
        if (texture.bytes.firstCommon(touches.changed))
            touches.newlyMixed.push_back(spanning(rows.front().range, rows.back().range));
    }
    return touches;
}

void Launcher::takeBack(RunningLaunch& launch, const RunTouches& touches) {
    device_.undo.restore(touches.changed);
    device_.heap.takeBackLaunch();
    device_.output.takeBack(launch.number);
    device_.sites.takeBack(launch.number);
    device_.bindings.endLaunch();
    device_.detail.takeBackLaunch();
    if (device_.listener != nullptr) device_.listener->takeBack();
    SharedLog::takeBest(launch.workers);
    for (Worker* worker : std::exchange(launch.workers, {})) {
        LedgerRecorder::takeBack(std::exchange(worker->writes, {}));
        worker->tally = {};
    }
    launch.queue.restart();
    launch.mustRepeat = false;
    launch.givenUpCount = 0;
    launch.firstGivenUp = ~std::uint64_t{0};
    device_.progress.hasFinding = false;
}

RunTouches Launcher::runBlockAlone(RunningLaunch& launch, std::uint64_t block) {
    launch.onlyBlock = block;
    launch.queue.restart(block);
    RunTouches touches = runOnce(launch);
    launch.onlyBlock.reset();
    return touches;
}

void Launcher::learnRows(RunningLaunch& launch, RegisteredKernel& kernel) {
    // With fewer, one more block would make the launch much longer.
    constexpr std::uint64_t fewestBlocks = 4;
    if (launch.queued.block.y == 1 || launch.blocks() < fewestBlocks || std::exchange(kernel.hasShownRows, true))
        return;
    const RunTouches touches = runBlockAlone(launch, 0);
    device_.buffers.learnRows(touches);
    takeBack(launch, touches);
}

bool Launcher::mayRunInLockstep(const RunningLaunch& launch, LockstepRecord& record) const {
    // With fewer, a warp's vectors are mostly empty.
    constexpr std::uint64_t fewestThreads = 4;
    if (!device_.options.usesLockstep || launch.kernel.warpEntry == nullptr ||
        launch.threadsInBlock() < fewestThreads || device_.ledger.countsWrites() || launch.search.isInOrder())
        return false;
    if (record.launchesToSkip == 0) return true;
    --record.launchesToSkip;
    return false;
}

std::optional<SharedChart> Launcher::chartOfFirstBlock(RunningLaunch& launch) {
    if (!launch.recordsDetail || launch.kernel.sharedBytes + launch.queued.sharedBytes == 0) return std::nullopt;
    launch.onlySeeksChart = true;
    const RunTouches touches = runOnce(launch);
    launch.onlySeeksChart = false;
    std::optional<SharedChart> chart = SharedLog::takeBest(launch.workers);
    takeBack(launch, touches);
    return chart;
}

std::optional<RunTouches> Launcher::runInLockstep(RunningLaunch& launch, LockstepRecord& record) {
    constexpr int mostRuns = 24;
    std::optional<SharedChart> chart = chartOfFirstBlock(launch);
    launch.isInLockstep = true;
    for (int runs = 1;; ++runs) {
        RunTouches touches = runOnce(launch);
        const bool writesWhole = addWholeReads(launch, record, touches);
        if (launch.givenUpCount == 0 && !writesWhole && touches.newlyMixed.empty() && touches.contestedLines.empty()) {
            record.failuresInRow = 0;
            if (auto other = SharedLog::takeBest(launch.workers); other && showsHazard(*other))
                chart = std::move(other);
            if (chart) device_.detail.gathered.charts.push_back(std::move(*chart));
            device_.ledger.addWrites(launch.workers[0]->writes, touches.changed);
            return touches;
        }
        const bool hasLearnt =
            learnFromRun(launch, record, touches) || writesWhole || setFailedBlocksApart(launch, touches);
        takeBack(launch, touches);
        if (runs == mostRuns || !hasLearnt) break;
    }
    launch.isInLockstep = false;
    // A kernel that keeps giving up is tried ever more seldom.
    constexpr std::uint32_t longestPauseBits = 6;
    record.launchesToSkip = (1U << std::min(record.failuresInRow++, longestPauseBits)) - 1;
    return std::nullopt;
}

RunTouches Launcher::runThreadByThread(RunningLaunch& launch) {
    RunTouches touches = runOnce(launch);
    while (launch.search.refine(touches, launch.workers[0]->races.foundInDeviceMemory())) {
        takeBack(launch, touches);
        touches = runOnce(launch);
    }
    return touches;
}

Work Launcher::workOf(const RunTouches& touches) {
    BlockPointer last;
    for (const ByteSet::Piece& piece : touches.changed.pieces()) {
        if (!last || !last->reserved.contains(piece.range.first)) last = device_.memory.blockAround(piece.range.first);
        if (last) last->isChangedSinceUpload = true;
    }
    Work work{.uses = device_.bindings.unfollowed(), .handles = device_.bindings.handles()};
    if (!touches.readWhole.pieces().empty())
        work.uses.push_back({.bytes = touches.readWhole, .isPlain = true, .isRough = true});
    work.uses.push_back({.bytes = touches.plain, .isPlain = true});
    work.uses.push_back({.bytes = touches.changed, .changes = true});
    return work;
}

RunTouches Launcher::run(RunningLaunch& launch, LockstepRecord& record) {
    running_ = &launch;
    launch.search.beginLaunch();
    std::optional<RunTouches> touches = mayRunInLockstep(launch, record) ? runInLockstep(launch, record) : std::nullopt;
    if (!touches) touches = runThreadByThread(launch);
    running_ = nullptr;
    const auto usedAtomics = [](const Worker* worker) { return worker->warps.atomics.hasUsedDeviceMemory(); };
    const bool isRepeatable = launch.isInLockstep && launch.blocksForThreads.empty() && !touches->changesMixed &&
                              std::ranges::none_of(launch.workers, usedAtomics);
    Work work = workOf(*touches);
    const ByteSet& changed = touches->changed;
    filled::add(changed);
    if (isRepeatable)
        device_.repeats.add(launch.queued, changed, {work, device_.sites.countsOfLaunch(), launch.isInOrderWithAll});
    else device_.repeats.forget(changed);
    device_.waits.check(launch.queued.stream, work, [&] { return device_.undo.isUnchanged(changed); });
    device_.waits.add(launch.queued.stream, std::move(work));
    device_.undo.clear();
    device_.heap.keepLaunch();
    device_.buffers.endLaunch(launch, changed);
    if (device_.history) device_.history->endLaunch(launch);
    device_.detail.noteLaunch(launch.number, changed, launch.search.isInOrder());
    conclude(launch, *touches);
    return std::move(*touches);
}

bool Launcher::skipRepeat(const RunningLaunch& launch) {
    LedgerRecorder& ledger = device_.ledger;
    if (launch.recordsDetail || ledger.countsWrites() || ledger.masksAnyBlock()) return false;
    const Repeats::Outcome* const outcome = device_.repeats.find(launch.queued);
    if (outcome == nullptr || (outcome->mayReadWhole && !launch.isInOrderWithAll)) return false;
    device_.waits.check(launch.queued.stream, outcome->work, [] { return true; });
    device_.waits.add(launch.queued.stream, outcome->work);
    SiteRecorder::addAgain(outcome->fetches);
    const ByteSet& changed = outcome->work.uses.back().bytes;
    device_.buffers.endLaunch(launch, changed);
    if (device_.history) device_.history->endLaunch(launch, &changed);
    device_.detail.noteLaunch(launch.number, changed, false);
    WriteLog writes;
    ledger.addWrites(writes, changed);
    ledger.addLaunch(launch.place, launch.kernel.name, {&writes, 1}, false);
    return true;
}

void Launcher::gather(const RunningLaunch& launch, const RunTouches& touches) {
    std::vector<ThreadTally*> tallies;
    tallies.reserve(launch.workers.size());
    for (Worker* worker : launch.workers) tallies.push_back(&worker->tally);
    for (Observation& observation : ThreadTally::takeSum(tallies)) {
        const bool isRace = std::holds_alternative<seen::Race>(observation.fact) ||
                            std::holds_alternative<seen::FetchRace>(observation.fact);
        if (isRace && launch.search.isPartial()) observation.threads->count = 0;
        device_.recorder.observe(std::move(observation));
    }
    device_.sites.endLaunch();
    device_.bindings.endLaunch();
    if (!launch.recordsDetail) return;
    device_.detail.endLaunch(launch.number, touches);
    if (std::optional<SharedChart> chart = SharedLog::takeBest(launch.workers))
        device_.detail.gathered.charts.push_back(std::move(*chart));
}

void Launcher::conclude(const RunningLaunch& launch, const RunTouches& touches) {
    std::vector<WriteLog> writes;
    bool hasSuspects = false;
    std::optional<Worker::Fault> first;
    for (Worker* worker : launch.workers) {
        writes.push_back(std::exchange(worker->writes, {}));
        hasSuspects = hasSuspects || worker->tally.hasSuspects();
        if (const auto& fault = worker->firstFault(); fault && (!first || fault->block < first->block)) first = fault;
    }
    device_.ledger.addLaunch(launch.place, launch.kernel.name, writes, hasSuspects);
    gather(launch, touches);
    if (first) device_.errors.setFault(first->status);
    else checkDynamicSharedUse(device_, launch);
}

void Launcher::reach(Moment moment, RunningLaunch& launch, LockstepRecord& record) {
    const std::optional<ReplayRequest>& replay = device_.options.request.replay;
    if (!replay) return;
    if (replay->pausesAt == moment.launch) answerQuestions(device_, launch, record);
    if (!replay->history) return;
    if (replay->history->end == moment) device_.stop(seen::Stopped{seen::Stopped::Reason::Interrupted});
    if (!moment.isAfter) device_.history->beginLaunch();
}

void Launcher::submit(const QueuedLaunch& queued) {
    Recorder& recorder = device_.recorder;
    RegisteredKernel* const kernel = device_.kernels.find(queued.kernel);
    if (kernel == nullptr) reject({BadArgument::Reason::NoSuchKernel}, cudaErrorInvalidDeviceFunction);
    noteArguments(device_, queued);
    TracedLaunch& traced = recorder.add(
        recorder.trace.launches,
        {{recorder.callPlace()}, kernel->name, sidesOf(queued.grid), sidesOf(queued.block), queued.sharedBytes});
    const LaunchBudget budget{queued.sharedBytes, kernel->mostDynamicBytes(), kernel->mostThreads};
    if (!judgeLaunch(queued.shape(), budget).empty())
        throw Refusal{cudaErrorInvalidValue, seen::RefusedLaunch{queued.shape(), budget}};
    const StreamId stream = device_.streams.require(queued.stream);
    if (device_.errors.hasFault()) return;

    RunningLaunch launch{queued, *kernel, ++count_, recorder.callPlace(), kernel->search};
    if (const bool isListed = traced.when.times == 1; isListed) {
        traced.number = launch.number;
        traced.stream = stream;
        launch.recordsDetail = device_.detail.beginLaunch();
    }
    launch.isInOrderWithAll =
        device_.streams.queueOf(queued.stream).kind == seen::Work::Stream::Default && device_.streams.haveAllBlocked();
    checkArguments(device_, launch);
    device_.references.refresh();
    showProgress(device_.progress, launch);
    device_.buffers.beginLaunch(launch);
    reach({launch.number, false}, launch, kernel->lockstep);
    running_ = &launch;
    if (launch.recordsDetail) learnRows(launch, *kernel);
    running_ = nullptr;
    if (!skipRepeat(launch)) run(launch, kernel->lockstep);
    endedCount_ = launch.number;
    reach({launch.number, true}, launch, kernel->lockstep);
    device_.progress.blocks = 0;
    device_.streams.countThreads(launch.blocks() * launch.threadsInBlock());
}

void Launcher::gatherInterrupted() {
    if (running_ != nullptr)
        gather(*running_, running_->recordsDetail ? Touches::takeSum(running_->workers) : RunTouches());
}

} // namespace texelscope::emulator
