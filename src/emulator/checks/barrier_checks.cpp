#include "emulator/checks/barrier_checks.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void checkBarrier(Worker& worker) {
    const Scheduler& scheduler = worker.scheduler;
    Address first = 0;
    for (unsigned warp = 0; warp < scheduler.warpCount(); ++warp) {
        forEachLane(scheduler.lanesOf(warp).atBarrier, [&](unsigned lane) {
            const unsigned thread = warp * warpLanes + lane;
            const Address caller = scheduler.callerOf(thread);
            if (first == 0) first = caller;
            if (caller == first) return;
            worker.observeOf(thread, caller, [&] { return seen::SplitBarrier{worker.device.modules.placeOf(first)}; });
        });
    }
    // A thread that returns early is not waited for, and many sound kernels rely on that.
    for (unsigned warp = 0; warp < scheduler.warpCount(); ++warp) {
        forEachLane(scheduler.lanesOf(warp).reachedEnd, [&](unsigned lane) {
            worker.observeOf(warp * warpLanes + lane, first,
                             [&] { return seen::SkippedBarrier{scheduler.waitingCount(), scheduler.threadCount()}; });
        });
    }
}

void checkStuckLanes(Worker& worker, unsigned warp) {
    const Scheduler& scheduler = worker.scheduler;
    const std::uint32_t stuck = scheduler.lanesOf(warp).exchanging;
    forEachLane(stuck, [&](unsigned lane) {
        const unsigned thread = warp * warpLanes + lane;
        worker.observeOf(thread, scheduler.callerOf(thread),
                         [&] { return seen::MissingLanes{scheduler.requestOf(thread).mask, stuck}; });
    });
}

} // namespace texelscope::emulator
