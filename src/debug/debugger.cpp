#include "debug/debugger.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "debug/buffer_names.hpp"

#include <fmt/ranges.h>
#include <ranges>

namespace texelscope {

namespace {

bool holds(std::span<const LaunchRange> ranges, std::uint32_t launch) {
    return std::ranges::any_of(ranges,
                               [&](const LaunchRange& range) { return range.first <= launch && launch <= range.last; });
}

void append(History& history, History later) {
    history.count += later.count;
    std::vector<PastWrite>& writes = history.writes;
    std::ranges::move(later.writes, std::back_inserter(writes));
    writes.erase(writes.begin(),
                 writes.end() - static_cast<std::ptrdiff_t>(std::min(writes.size(), History::mostKept)));
}

} // namespace

VariablePick pickAt(const ThreadRun& run, const ThreadState& state, std::size_t frame, const SourceVariable& variable,
                    const Value& number) {
    // It is taken where the step last sets it, or else as the line begins.
    std::uint32_t trigger = state.frames[frame].probe;
    if (frame + 1 == state.frames.size()) {
        trigger = state.step.probe;
        for (const Assignment& set : state.step.assignments) {
            if (set.variable == &variable) trigger = set.probe;
        }
    }
    const std::uint64_t earlier = std::max<std::uint64_t>(run.passesOf(state, trigger), 1) - 1;
    return {number.name, &variable, number.type, number.offset, trigger, earlier, run.probes()[trigger].line};
}

const Snapshot* keptSnapshot(const RunDetail& detail, BufferId buffer, Moment moment) {
    const auto found = std::ranges::find_if(detail.snapshots, [&](const Snapshot& snapshot) {
        return moment.isAfter && snapshot.launch == moment.launch && snapshot.buffer == buffer;
    });
    return found != detail.snapshots.end() ? &*found : nullptr;
}

std::uint32_t lastWriterOf(const BufferFacts& buffer, std::uint32_t launch) {
    for (const LaunchRange& range : buffer.writers | std::views::reverse) {
        if (range.first <= launch) return std::min(range.last, launch);
    }
    return 0;
}

Debugger::Debugger(CheckOptions options, std::shared_ptr<const CheckResult> first,
                   std::shared_ptr<const ProbedProgram> program)
    : options_(std::move(options)), first_(std::move(first)), program_(std::move(program)) {
    // The files may have changed since.
    options_.build.edited = first_->sources.texts();
    options_.debugging = Debugging::Probes;
    RunRequest& request = options_.request;
    const std::vector<TracedTexture>& textures = first_->trace.textures;
    for (TextureOverride& change : request.overrides) {
        const auto isIt = [&](const TracedTexture& texture) {
            return texture.when.place.addresses == change.addresses;
        };
        change.firstTexture = static_cast<std::size_t>(std::ranges::find_if(textures, isIt) - textures.begin());
        change.addresses.clear();
    }
    request = {.overrides = request.overrides, .replay = ReplayRequest{first_->detail.clockValues}};
}

std::shared_ptr<const ProbedProgram> Debugger::program(const std::stop_token& stop) {
    std::unique_lock lock(buildLock_, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(20))) {
        if (stop.stop_requested()) throw Cancelled();
    }
    if (program_) return program_;
    CheckOptions options = options_;
    options.limits.stop = stop;
    return program_ = std::make_shared<const ProbedProgram>(options);
}

std::shared_ptr<Replay> Debugger::replayAt(std::uint32_t launch, const std::stop_token& stop) {
    constexpr std::size_t mostReplays = 4;
    const std::shared_ptr<const ProbedProgram> built = program(stop);
    std::vector<std::shared_ptr<Replay>> dropped;
    const std::scoped_lock lock(replaysLock_);
    const auto found = std::ranges::find(replays_, launch, &Replay::launchNumber);
    if (found != replays_.end()) {
        std::rotate(found, found + 1, replays_.end());
        return replays_.back();
    }
    // Each holds all of the program's memory.
    const auto isCrowded = [&] {
        return replays_.size() >= mostReplays || (replays_.size() + 1) * replays_[0]->bufferBytes() / limits::mebibyte >
                                                     options_.limits.memoryMebibytes / 4;
    };
    while (!replays_.empty() && isCrowded()) {
        dropped.push_back(replays_[0]);
        replays_.erase(replays_.begin());
    }
    return replays_.emplace_back(std::make_shared<Replay>(built, options_, launch));
}

void Debugger::endReplays() {
    std::vector<std::shared_ptr<Replay>> dropped;
    const std::scoped_lock lock(replaysLock_);
    dropped.swap(replays_);
}

void Debugger::compareFingerprint(std::uint32_t launch, std::size_t replayed) {
    const std::vector<std::size_t>& known = first_->detail.fingerprints;
    if (launch != 0 && launch <= known.size() && known[launch - 1] != replayed) differs_ = true;
}

std::shared_ptr<const ReplayedLaunch> Debugger::launch(std::uint32_t number, const std::stop_token& stop) {
    std::shared_ptr<const ReplayedLaunch> replayed = replayAt(number, stop)->launch(stop);
    compareFingerprint(number - 1, replayed->facts.fingerprint);
    return replayed;
}

template <class About>
About::Answer Debugger::ask(std::uint32_t launch, About about, const std::stop_token& stop,
                            const std::function<void(Answer&, const std::filesystem::path&)>& useFolder) {
    // A launch that is known not to end need not be waited for so long again.
    constexpr double shareForEndless = 0.05;
    const bool isEndless =
        launch == first_->detail.launches && first_->run && first_->run->stopped == StopReason::Stall;
    const Question question{std::move(about), holds(first_->detail.racing, launch),
                            options_.limits.stallSeconds * (isEndless ? shareForEndless : 1)};
    return std::get<typename About::Answer>(replayAt(launch, stop)->ask(question, stop, useFolder).value);
}

RunDetail Debugger::runAgain(ReplayRequest request, const std::stop_token& stop) {
    CheckOptions options = options_;
    request.clockValues = options.request.replay->clockValues;
    options.request.replay = std::move(request);
    options.limits.stop = stop;
    CheckResult result = program(stop)->compiled.record(options);
    if (stop.stop_requested()) throw Cancelled();
    if (const std::vector<std::size_t>& replayed = result.detail.fingerprints; !replayed.empty())
        compareFingerprint(static_cast<std::uint32_t>(replayed.size()), replayed.back());
    return std::move(result.detail);
}

Snapshot Debugger::memory(BufferId buffer, Moment moment, const std::stop_token& stop) {
    if (const Snapshot* const kept = keptSnapshot(first_->detail, buffer, moment)) return *kept;
    if (const BufferFacts* const facts = findBuffer(first_->detail, buffer);
        facts != nullptr && facts->bytes > limits::dataBytes)
        refuse("{} has {} MiB, and a picture can have {}", nameOf(*facts), facts->bytes / limits::mebibyte,
               limits::dataBytes / limits::mebibyte);
    return ask(moment.launch, question::Memory{buffer, moment.isAfter}, stop);
}

History Debugger::writersIn(std::uint32_t launch, const BufferPart& part, const std::stop_token& stop) {
    question::Writers::Answer answer = ask(launch, question::Writers{part}, stop);
    if (answer.fingerprint) compareFingerprint(launch, *answer.fingerprint);
    program(stop)->code->resolve([&](const PlaceVisitor& visit) {
        for (PastWrite& write : answer.history.writes) visit(write.place);
    });
    return std::move(answer.history);
}

History Debugger::history(const BufferPart& part, Moment end, const std::stop_token& stop) {
    const BufferFacts* const buffer = findBuffer(first_->detail, part.buffer);
    const bool onlyKernelsWrite = buffer != nullptr && !buffer->isCopiedTo && buffer->kind != MemoryKind::Managed &&
                                  buffer->kind != MemoryKind::Pinned;
    const std::uint32_t writer = buffer != nullptr ? lastWriterOf(*buffer, end.lastEnded()) : 0;
    if (onlyKernelsWrite && writer == 0) return {};
    if (onlyKernelsWrite && lastWriterOf(*buffer, writer - 1) == 0) return writersIn(writer, part, stop);
    // The last launch has often been replayed already.
    History all = runAgain({.history = HistoryRequest{part, {end.launch, false}}}, stop).history;
    if (end.isAfter && (buffer == nullptr || writer == end.launch)) append(all, writersIn(end.launch, part, stop));
    return all;
}

std::vector<HostArray> Debugger::hostArrays(std::size_t scalars, const std::stop_token& stop) {
    return runAgain({.hostScalars = scalars}, stop).hostArrays;
}

std::shared_ptr<const ThreadRun> Debugger::thread(std::uint32_t launch, const Extent& position,
                                                  const std::stop_token& stop) {
    const std::shared_ptr<const ReplayedLaunch> replayed = this->launch(launch, stop);
    const TracedLaunch& traced = replayed->facts.launch;
    const Extent sides = threadSidesOf(traced);
    if (!std::ranges::equal(position, sides, std::less()))
        refuse("launch {} ({}) has no thread ({}): its threads are {}", launch, traced.kernel,
               fmt::join(position, ", "), fmt::join(sides, " x "));
    std::shared_ptr<const ThreadRun> run;
    ask(launch, question::Steps{threadNumberAt(traced, position)}, stop,
        [&](Answer& answer, const std::filesystem::path& folder) {
            run = std::make_shared<const ThreadRun>(replayed, position, std::get<question::Steps::Answer>(answer.value),
                                                    folder / stepLogName, stop);
        });
    if (run->stepCount() == 0 && run->facts().end != question::Steps::Answer::End::Whole)
        refuse("thread ({}) never gets its turn, since an earlier one {}", fmt::join(position, ", "),
               run->facts().end == question::Steps::Answer::End::Stalled ? "does not end" : "faults");
    if (run->stepCount() == 0) refuse("{} has no line in the program's own files", traced.kernel);
    return run;
}

ThreadValues Debugger::variable(std::uint32_t launch, const VariablePick& pick, std::optional<std::uint64_t> block,
                                const std::stop_token& stop) {
    return ask(launch,
               question::Variable{pick.variable->setters, pick.offset, pick.type->bytes, pick.trigger, pick.nth, block},
               stop);
}

Buffer Debugger::texels(std::uint32_t launch, std::uint64_t handle, const std::stop_token& stop) {
    return ask(launch, question::Texels{handle}, stop);
}

question::Fetches::Answer Debugger::fetches(std::uint32_t launch, const TracedSite& site, std::uint64_t nth,
                                            const std::stop_token& stop) {
    return ask(launch,
               question::Fetches{program(stop)->code->codeAt(site.when.place.line()), site.texture, site.function,
                                 site.type, site.writes, nth},
               stop);
}

} // namespace texelscope
