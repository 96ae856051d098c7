#include "program/runtime/shared_log.hpp"

#include "program/runtime/watch.hpp"
#include "program/runtime/worker.hpp"

#include <set>

namespace texelscope::runtime {

void SharedLog::beginBlock() {
    logs_ = worker_.watched && (!kept_ || kept_->isSound);
    isCut_ = false;
    hazards_ = 0;
    phase_ = 0;
    touches_.clear();
    addresses_.clear();
}

void SharedLog::add(const Access& access, std::size_t variable, Address variableStart) {
    constexpr std::size_t mostTouches = 1 << 16;
    isCut_ = touches_.size() == mostTouches;
    if (!logs_ || isCut_) return;
    const SyncClock& clock = worker_.scheduler.clock();
    if (touches_.empty()) lastBarrier_ = clock.lastBarrier;
    if (std::exchange(lastBarrier_, clock.lastBarrier) != clock.lastBarrier) ++phase_;
    touches_.push_back({static_cast<std::int32_t>(access.address - variableStart),
                        static_cast<std::uint32_t>(access.caller), static_cast<std::uint16_t>(access.bytes),
                        static_cast<std::uint16_t>(variable), static_cast<std::uint16_t>(worker_.scheduler.current()),
                        phase_, access.writes()});
    addresses_.push_back(access.address);
}

void SharedLog::mark(SharedHazard hazard) {
    if (!logs_ || isCut_) return;
    touches_.back().hazard = hazard;
    ++hazards_;
}

void SharedLog::markRace(const Access& access, const Touch& other) {
    // Each is a search, and a block may race at every access.
    constexpr std::size_t mostMarked = 4096;
    if (!logs_ || hazards_ >= mostMarked) return;
    const Range raced{access.address, access.bytes};
    for (const auto& [thread, caller] :
         {std::pair<unsigned, Address>(worker_.scheduler.current(), access.caller), {other.thread, other.caller}}) {
        for (std::size_t i = touches_.size(); i-- > 0;) {
            SharedTouch& touch = touches_[i];
            if (touch.thread != thread || touch.caller != caller || !raced.overlaps({addresses_[i], touch.bytes}))
                continue;
            touch.hazard = SharedHazard::Race;
            ++hazards_;
            break;
        }
    }
}

void SharedLog::endBlock() {
    if (touches_.empty() || (kept_ && hazards_ == 0)) return;
    const uint3 block = texelscope_blockIdx;
    kept_ = {hazards_ == 0,
             worker_.blockNumber(),
             {worker_.grid->number,
              {block.x, block.y, block.z},
              worker_.shared.arrays(),
              Shared<SharedTouch>(touches_),
              isCut_}};
}

void SharedLog::keepBest(std::span<Worker* const> crew) {
    std::optional<Kept> best;
    for (Worker* worker : crew) {
        std::optional<Kept> kept = std::exchange(worker->sharedLog.kept_, std::nullopt);
        if (kept && (!best || std::pair(kept->isSound, kept->block) < std::pair(best->isSound, best->block)))
            best = std::move(kept);
    }
    if (!best) return;
    std::set<std::uint64_t> callers;
    for (const SharedTouch& touch : best->chart.touches.view()) callers.insert(touch.caller);
    for (const std::uint64_t caller : callers) best->chart.callers.push_back({{caller}});
    detail().charts.push_back(std::move(best->chart));
}

} // namespace texelscope::runtime
