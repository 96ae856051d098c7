#include "emulator/checks/waits.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

using WaitReason = seen::MissingWait::Reason;

struct Clash {
    Address address = 0;
    bool earlierWrites = false;
    bool laterWrites = false;
};

UsedBytes useOf(const Range& range, bool writes) {
    UsedBytes use{.isPlain = true, .changes = writes};
    use.bytes.add(range);
    return use;
}

bool changesAt(std::span<const UsedBytes> uses, Address address) {
    return std::ranges::any_of(uses,
                               [&](const UsedBytes& use) { return use.changes && use.bytes.firstIn({address, 1}); });
}

/// A part of a texture may be filled while another is fetched. From then on, its fetches are followed one by one.
bool mayPassBy(Device& device, const UsedBytes& fetched, const UsedBytes& written, Address address) {
    const BlockPointer block = device.memory.blockAround(address);
    if (!fetched.isRough || !block || !deviceMemory.contains(address) ||
        2 * written.bytes.roughBytesIn(block->range) > fetched.bytes.roughBytesIn(block->range))
        return false;
    return block->isSharedInParts = true;
}

/// Here it shares its addresses with the host's heap, so a freed block may come back on either side.
bool isKernelsHeap(Device& device, Address address) {
    return heapMemory.contains(address) && device.variables.holding(address) == nullptr;
}

std::optional<Clash> clashOf(Device& device, const Work& earlier, std::span<const UsedBytes> later) {
    for (const UsedBytes& first : earlier.uses) {
        for (const UsedBytes& second : later) {
            const auto address = first.clashesWith(second) ? first.bytes.firstCommon(second.bytes) : std::nullopt;
            if (address && !isKernelsHeap(device, *address) && !mayPassBy(device, first, second, *address))
                return Clash{*address, changesAt(earlier.uses, *address), changesAt(later, *address)};
        }
    }
    return std::nullopt;
}

seen::MissingWait missingWait(Device& device, WaitReason reason, const Work& earlier, const Clash& clash) {
    return {reason, earlier.seen, device.memoryAround(clash.address).first, clash.earlierWrites, clash.laterWrites};
}

/// Stretches that one of the host's threads has found to be free, for reading and for writing.
struct FreeStretches {
    std::uint64_t queuedCount = 0;
    std::array<std::array<Range, 4>, 2> ranges;
};
thread_local FreeStretches freeStretches;

} // namespace

void Waits::check(cudaStream_t stream, const Work& work, const std::function<bool()>& changesNothing) {
    const Queue queue = device_.streams.queueOf(stream);
    std::optional<Clash> clash;
    const auto clashes = [&](const Work& earlier) {
        return (clash = clashOf(device_, earlier, work.uses)).has_value();
    };
    if (order_.hasForgottenAfter(order_.reach(queue)))
        device_.recorder.observeInCall(seen::CheckCutShort{seen::CheckCutShort::Reason::QueuedWork});
    while (const auto earlier = order_.findAfter(order_.reach(queue), work.uses, clashes)) {
        seen::MissingWait fact = missingWait(device_, WaitReason::OtherStream, *earlier->work, *clash);
        fact.laterStream = queue.kind;
        fact.changesNothing = fact.earlierWrites && fact.laterWrites && changesNothing && changesNothing();
        device_.recorder.observeInCall(fact);
        // From here on it counts as if the wait were there, so that one mistake gets one finding.
        order_.makeWait(queue, earlier->end);
    }
}

void Waits::add(cudaStream_t stream, Work work) {
    const Queue queue = device_.streams.queueOf(stream);
    work.seen.name = device_.recorder.callName();
    work.seen.place = device_.recorder.callPlace();
    work.seen.stream = queue.kind;
    for (const UsedBytes& use : work.uses) {
        for (const ByteSet::Piece& piece : use.bytes.pieces()) {
            if (!deviceMemory.contains(piece.range.first)) usedOnHost_ = spanning(usedOnHost_, piece.range);
        }
    }
    order_.reach(queue);
    order_.add(queue, std::move(work));
    ++queuedCount_;
}

void Waits::record(cudaEvent_t event, cudaStream_t stream) {
    events_[event] = order_.reach(device_.streams.queueOf(stream));
}

void Waits::makeWait(cudaStream_t stream, cudaEvent_t event) {
    const Queue queue = device_.streams.queueOf(stream);
    order_.reach(queue);
    order_.makeWait(queue, events_[event]);
}

void Waits::finish(const StreamOrder::Clock& point) {
    order_.finish(point);
    if (order_.isIdle()) usedOnHost_ = {};
}

void Waits::await(cudaStream_t stream) { finish(order_.endOf(device_.streams.queueOf(stream))); }

void Waits::awaitTurnIn(cudaStream_t stream) { finish(order_.reach(device_.streams.queueOf(stream))); }

void Waits::await(cudaEvent_t event) { finish(events_[event]); }

void Waits::awaitAll() {
    order_.finishAll();
    usedOnHost_ = {};
}

void Waits::checkReached(cudaEvent_t event) {
    if (const Work* const earlier = order_.lastBefore(events_[event]))
        device_.recorder.observeInCall(seen::MissingWait{WaitReason::Host, earlier->seen});
}

void Waits::checkDestruction(std::uint64_t handle) {
    const auto usesIt = [&](const Work& work) { return std::ranges::count(work.handles, handle) > 0; };
    if (const auto earlier = order_.findAfter({}, {}, usesIt))
        device_.recorder.observeInCall(seen::MissingWait{WaitReason::Destruction, earlier->work->seen});
}

bool Waits::isBeingChanged(cudaStream_t stream, const Range& range) {
    const std::array uses{useOf(range, false)};
    const auto clashes = [&](const Work& earlier) { return clashOf(device_, earlier, uses).has_value(); };
    return order_.findAfter(order_.reach(device_.streams.queueOf(stream)), uses, clashes).has_value();
}

void Waits::checkHostSlowly(const Range& range, bool writes) {
    if (freeStretches.queuedCount != queuedCount_) freeStretches = {queuedCount_};
    auto& known = freeStretches.ranges[writes ? 1 : 0];
    if (std::ranges::any_of(known, [&](const Range& free) { return free.holds(range.first, range.bytes); })) return;

    const std::scoped_lock lock(device_.lock);
    const std::array uses{useOf(range, writes)};
    std::optional<Clash> clash;
    const auto clashes = [&](const Work& earlier) { return (clash = clashOf(device_, earlier, uses)).has_value(); };
    while (const auto earlier = order_.findAfter({}, uses, clashes)) {
        device_.recorder.observe(missingWait(device_, WaitReason::Host, *earlier->work, *clash),
                                 device_.modules.here());
        finish(earlier->end);
    }
    std::ranges::rotate(known, known.end() - 1);
    known[0] = order_.freeAround(range.first, writes);
}

Range Waits::freePartOf(const Range& range, Address address, bool writes) const {
    if (!usedOnHost_.contains(address)) return sideOf(range, usedOnHost_, address);
    for (const Range& free : freeStretches.ranges[writes ? 1 : 0]) {
        if (free.contains(address)) return commonPart(range, free);
    }
    return {};
}

void Waits::signal(Address address) {
    if (!usedOnHost_.contains(address)) return;
    const std::scoped_lock lock(device_.lock);
    const std::array uses{useOf({address, 1}, true)};
    const auto usesIt = [&](const Work& work) { return clashOf(device_, work, uses).has_value(); };
    while (const auto earlier = order_.findAfter({}, uses, usesIt)) finish(earlier->end);
}

} // namespace texelscope::emulator
