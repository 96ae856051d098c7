#include "emulator/replay/thread_picture.hpp"

#include "base/error.hpp"
#include "emulator/device/device.hpp"
#include "scenario/tables/fetch_type.hpp"
#include "trace/scenarios.hpp"

namespace texelscope::emulator {

namespace {

std::size_t threadsInBlockOf(const TracedLaunch& launch) {
    return std::size_t{launch.block[0]} * launch.block[1] * launch.block[2];
}

std::size_t cellOf(const Extent& sides, const Extent& position) {
    return (position[2] * sides[1] + position[1]) * sides[0] + position[0];
}

std::size_t checkedThreadCount(const TracedLaunch& launch) {
    const std::size_t count = texelCount(threadSidesOf(launch));
    if (count > ThreadValues::mostThreads)
        refuse("the launch has {} threads, and a picture holds {}", count, ThreadValues::mostThreads);
    return count;
}

} // namespace

ThreadPictureWriter::ThreadPictureWriter(const TracedLaunch& launch, std::size_t valueBytes, bool isOneBlock)
    : launch_(launch), isOneBlock_(isOneBlock), valueBytes_(valueBytes),
      count_(isOneBlock ? threadsInBlockOf(launch) : checkedThreadCount(launch)),
      values_({0, roundUp(count_ * valueBytes, pageBytes)}), hasValue_({0, roundUp(count_, pageBytes)}) {
    preferHugePages(values_.range());
    preferHugePages(hasValue_.range());
    for (std::uint32_t thread = 0; thread < threadsInBlockOf(launch); ++thread)
        cellsInBlock_.push_back(isOneBlock ? thread : cellOf(threadSidesOf(launch), positionOf(launch, {0, thread})));
}

std::size_t ThreadPictureWriter::cornerOf(const Worker& worker) const {
    return isOneBlock_ ? 0 : cellOf(threadSidesOf(launch_), positionOf(launch_, {worker.blockNumber(), 0}));
}

void ThreadPictureWriter::setWarp(std::size_t corner, unsigned firstThread, const Bits* values) const {
    // In locals, since a store of bytes might change any member.
    const std::span cells(&cellsInBlock_[firstThread], warpLanes);
    const std::size_t bytes = valueBytes_;
    std::byte* const places = at(values_.range().first + corner * bytes);
    std::byte* const flags = at(hasValue_.range().first + corner);
    for (const std::size_t cell : cells) {
        if (bytes == sizeof(float)) std::memcpy(places + cell * sizeof(float), values++, sizeof(float));
        else std::memcpy(places + cell * bytes, values++, bytes);
        flags[cell] = std::byte{1};
    }
}

ThreadValues ThreadPictureWriter::values() const {
    return {viewOf({values_.range().first, count_ * valueBytes_}), viewOf({hasValue_.range().first, count_})};
}

VariableListener::VariableListener(Device& device, const TracedLaunch& launch, question::Variable asked)
    : asked_(std::move(asked)), threadsInBlock_(threadsInBlockOf(launch)),
      picture_(launch, asked_.bytes, asked_.block.has_value()),
      triggerSets_(std::ranges::count(asked_.setters, asked_.trigger) > 0) {
    device.probes[asked_.trigger].isOn = 1;
    for (const std::uint32_t setter : asked_.setters) {
        device.probes[setter].isOn = 1;
        needsThreads_ = needsThreads_ || device.probes[setter].kind == ProbeKind::Bytes;
    }
    needsThreads_ = needsThreads_ || device.probes[asked_.trigger].kind == ProbeKind::Bytes ||
                    device.probes[asked_.trigger].kind == ProbeKind::Enter;
}

void VariableListener::beginBlock(Worker& worker) {
    BlockState& block = blocks_.own();
    block.isWanted = asked_.block.value_or(worker.blockNumber()) == worker.blockNumber();
    block.corner = picture_.cornerOf(worker);
    std::fill_n(block.passes.begin(), threadsInBlock_, 0);
    block.lanesWithValue = {};
}

void VariableListener::endBlock(Worker& /*worker*/) {
    BlockState& block = blocks_.own();
    block.mostPasses = std::max(block.mostPasses, std::ranges::max(std::span(block.passes).first(threadsInBlock_)));
}

ThreadValues VariableListener::values() {
    ThreadValues all = picture_.values();
    for (const BlockState& block : blocks_.all()) all.mostVisits = std::max(all.mostVisits, block.mostPasses);
    return all;
}

void VariableListener::take(BlockState& block, const ProbeHit& hit) const {
    const bool isInMemory = hit.probe.kind == ProbeKind::Bytes;
    const Range wanted{asked_.offset, asked_.bytes};
    const Range given = isInMemory ? Range{0, hit.second} : Range{hit.first, hit.probe.bytes};
    if (!given.overlaps(wanted)) return;
    const Range common = commonPart(given, wanted);
    const Address source = isInMemory ? hit.first : addressOf(&hit.second);
    std::memcpy(at(addressOf(&block.values[hit.thread]) + common.first - wanted.first),
                at(source + common.first - given.first), common.bytes);
    block.lanesWithValue[hit.thread / warpLanes] |= 1U << hit.thread % warpLanes;
}

void VariableListener::pass(BlockState& block, unsigned thread) const {
    if (block.passes[thread]++ == asked_.nth &&
        (block.lanesWithValue[thread / warpLanes] >> thread % warpLanes & 1) != 0)
        picture_.set(block.corner, thread, &block.values[thread]);
}

void VariableListener::onProbe(Worker& /*worker*/, const ProbeHit& hit) {
    BlockState& block = blocks_.own();
    if (!block.isWanted) return;
    const bool isTrigger = hit.probe.number == asked_.trigger;
    if (!isTrigger || triggerSets_) take(block, hit);
    if (isTrigger) pass(block, hit.thread);
}

void VariableListener::onWarpProbe(Worker& /*worker*/, const WarpHit& hit) {
    BlockState& block = blocks_.own();
    if (!block.isWanted) return;
    const bool isTrigger = hit.probe.number == asked_.trigger;
    if (!isTrigger || triggerSets_) {
        Bits otherOffsets = 0;
        for (unsigned lane = 0; lane < warpLanes; ++lane) otherOffsets |= hit.firsts[lane] ^ asked_.offset;
        if (hit.lanes == ~0U && otherOffsets == 0 && hit.probe.bytes == asked_.bytes) {
            std::copy_n(hit.seconds, warpLanes, &block.values[hit.firstThread]);
            block.lanesWithValue[hit.firstThread / warpLanes] = hit.lanes;
        } else {
            forEachLane(hit.lanes, [&](unsigned lane) { take(block, hit.ofLane(lane)); });
        }
    }
    if (!isTrigger) return;
    const std::span passes = std::span(block.passes).subspan(hit.firstThread).first<warpLanes>();
    const std::uint64_t earlier = passes[0];
    if ((hit.lanes & block.lanesWithValue[hit.firstThread / warpLanes]) != ~0U ||
        std::ranges::count(passes, earlier) != warpLanes) {
        forEachLane(hit.lanes, [&](unsigned lane) { pass(block, hit.firstThread + lane); });
        return;
    }
    std::ranges::fill(passes, earlier + 1);
    if (earlier == asked_.nth) picture_.setWarp(block.corner, hit.firstThread, &block.values[hit.firstThread]);
}

FetchListener::FetchListener(Device& device, const TracedLaunch& launch, question::Fetches asked)
    : device_(device), asked_(std::move(asked)),
      scenario_(scenarioOf(device.recorder.trace.textures.at(asked_.texture).setup)) {
    scenario_.fetch = {.function = asked_.function, .type = asked_.type};
    if (device.recorder.trace.textures[asked_.texture].status == successStatus) sampler_.emplace(scenario_);
    if (texelCount(threadSidesOf(launch)) <= ThreadValues::mostThreads / sizeof(Words))
        picture_.emplace(launch, componentsOf(asked_.type) * sizeof(std::uint32_t), false);
}

bool FetchListener::wantsFetches(const BoundSite& site, const texelscope_rt::FetchForm& form) const {
    const CallStack place = device_.modules.placeOf(site.caller).addresses;
    const auto holdsIt = [&](const auto& span) { return span[0] < place[0].offset && place[0].offset <= span[1]; };
    return site.texture == asked_.texture && functionOf(form) == asked_.function && form.writes == asked_.writes &&
           !place.empty() && std::ranges::any_of(asked_.code, holdsIt);
}

void FetchListener::beginBlock(Worker& worker) {
    WorkerState& state = workers_.own();
    if (!state.tally) state.tally.emplace(scenario_, sampler_ ? &*sampler_ : nullptr);
    if (picture_) state.corner = picture_->cornerOf(worker);
    std::fill_n(state.counts.begin(), worker.launch->threadsInBlock(), 0);
}

void FetchListener::onFetch(Worker& /*worker*/, const HeardFetch& fetch) {
    WorkerState& state = workers_.own();
    state.tally->add(pointOf(asked_.function, {.words = fetch.words}));
    const std::uint64_t earlier = state.counts[fetch.thread]++;
    state.mostOfThread = std::max(state.mostOfThread, earlier + 1);
    if (earlier != asked_.nth || !picture_) return;
    picture_->set(state.corner, fetch.thread, valueOf(fetch).data());
}

void FetchListener::takeBack() {
    workers_.clear();
    if (picture_) picture_->clear();
}

question::Fetches::Answer FetchListener::finish() {
    CoverageTally all(scenario_, nullptr);
    std::uint64_t mostOfThread = 0;
    for (const WorkerState& state : workers_.all()) {
        all.merge(*state.tally);
        mostOfThread = std::max(mostOfThread, state.mostOfThread);
    }
    ThreadValues values = picture_ ? picture_->values() : ThreadValues();
    values.mostVisits = mostOfThread;
    return {std::move(all).finish(), values};
}

} // namespace texelscope::emulator
