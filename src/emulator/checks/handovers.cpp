#include "emulator/checks/handovers.hpp"

#include <algorithm>

namespace texelscope::emulator {

void Handovers::Horizon::add(unsigned thread, const SyncClock& clock) {
    ofThread[thread] = clock.now;
    ofWarp[thread / warpLanes] = std::max(ofWarp[thread / warpLanes], clock.lastWarpSync[thread]);
    ofBlock = clock.lastBarrier;
}

bool Handovers::Horizon::covers(unsigned thread, std::uint64_t time) const {
    return time < std::max({ofThread[thread], ofWarp[thread / warpLanes], ofBlock});
}

void Handovers::fence(bool reachesOtherBlocks) {
    lastFence_ = scheduler_.tick();
    if (reachesOtherBlocks) lastDeviceFence_ = lastFence_;
    fences_.add(scheduler_.current(), scheduler_.clock());
}

void Handovers::publishFences(unsigned first, unsigned count, std::uint64_t before) {
    for (unsigned thread = first; thread < first + count; ++thread) {
        if (fences_.ofThread[thread] < before) fencedSignals_.ofThread[thread] = fences_.ofThread[thread];
    }
}

void Handovers::signal() {
    const unsigned thread = scheduler_.current();
    const unsigned warp = thread / warpLanes;
    const SyncClock& clock = scheduler_.clock();
    lastSignal_ = scheduler_.tick();
    signals_.add(thread, clock);
    if (lastFence_ < clock.blockStart) return;
    fencedSignals_.ofThread[thread] = fences_.ofThread[thread];
    fencedSignals_.ofWarp[warp] = fences_.ofWarp[warp];
    fencedSignals_.ofBlock = fences_.ofBlock;
    // Each thread may fence for itself, and leave the signal to one.
    publishFences(warp * warpLanes, warpLanes, clock.lastWarpSync[thread]);
    if (std::exchange(publishedAtBarrier_, clock.lastBarrier) != clock.lastBarrier)
        publishFences(0, scheduler_.threadCount(), clock.lastBarrier);
}

void Handovers::acquire() {
    const unsigned thread = scheduler_.current();
    const std::uint64_t now = acquiredByThread_[thread] = scheduler_.tick();
    acquiredInWarp_[thread / warpLanes].add(now, scheduler_.clock().lastWarpSync[thread]);
    acquiredInBlock_.add(now, scheduler_.clock().lastBarrier);
}

Handover Handovers::of(unsigned thread, std::uint64_t time) const {
    if (fencedSignals_.covers(thread, time)) return Handover::Fenced;
    return signals_.covers(thread, time) ? Handover::Signalled : Handover::None;
}

Handover Handovers::toOtherBlocks(unsigned thread, std::uint64_t time) const {
    return std::min(of(thread, time), time < lastDeviceFence_ ? Handover::Fenced : Handover::Signalled);
}

bool Handovers::hasFenced(unsigned thread) const { return fences_.ofThread[thread] > scheduler_.clock().blockStart; }

bool Handovers::hasAcquiredSince(std::uint64_t time) const {
    const unsigned thread = scheduler_.current();
    const SyncClock& clock = scheduler_.clock();
    return std::max({acquiredByThread_[thread], acquiredInWarp_[thread / warpLanes].before(clock.lastWarpSync[thread]),
                     acquiredInBlock_.before(clock.lastBarrier)}) > std::max(time, clock.blockStart);
}

} // namespace texelscope::emulator
