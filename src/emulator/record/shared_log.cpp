#include "emulator/record/shared_log.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

void SharedLog::beginBlock() {
    logs_ = !kept_ || kept_->isSound;
    isCut_ = false;
    hazards_ = 0;
    phase_ = 0;
    touches_.clear();
    accesses_.clear();
}

void SharedLog::add(const Access& access, std::size_t variable, Address variableStart) {
    constexpr std::size_t mostTouches = 1 << 16;
    isCut_ = touches_.size() == mostTouches;
    if (!logs_ || isCut_) return;
    const SyncClock& clock = worker_.scheduler.clock();
    if (touches_.empty()) lastBarrier_ = clock.lastBarrier;
    if (std::exchange(lastBarrier_, clock.lastBarrier) != clock.lastBarrier) ++phase_;
    touches_.push_back({static_cast<std::int32_t>(access.address - variableStart), 0,
                        static_cast<std::uint16_t>(access.bytes), static_cast<std::uint16_t>(variable),
                        static_cast<std::uint16_t>(worker_.scheduler.current()), phase_, access.writes()});
    accesses_.push_back(access);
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
    for (const auto& [thread, caller] : {std::pair<unsigned, Address>(worker_.scheduler.current(), access.caller),
                                         {unsigned{other.thread}, Address{other.caller}}}) {
        for (std::size_t i = touches_.size(); i-- > 0;) {
            SharedTouch& touch = touches_[i];
            if (touch.thread != thread || accesses_[i].caller != caller ||
                !raced.overlaps({accesses_[i].address, touch.bytes}))
                continue;
            touch.hazard = SharedHazard::Race;
            ++hazards_;
            break;
        }
    }
}

SharedChart SharedLog::chart() {
    SharedChart chart{worker_.launch->number, worker_.blockIndex(), worker_.shared.arrays(), {}, isCut_};
    std::map<Address, std::uint32_t> indexes;
    for (std::size_t i = 0; i < touches_.size(); ++i) {
        const auto [entry, isNew] =
            indexes.try_emplace(accesses_[i].caller, static_cast<std::uint32_t>(indexes.size()));
        if (isNew) chart.callers.push_back(worker_.device.modules.placeOf(accesses_[i].caller));
        touches_[i].caller = entry->second;
    }
    chart.touches = Shared<SharedTouch>(touches_);
    return chart;
}

void SharedLog::endBlock() {
    if (!touches_.empty() && (!kept_ || hazards_ != 0)) kept_ = {hazards_ == 0, worker_.blockNumber(), chart()};
}

std::optional<SharedChart> SharedLog::takeBest(std::span<Worker* const> workers) {
    std::optional<Kept> best;
    for (Worker* worker : workers) {
        std::optional<Kept> kept = std::exchange(worker->sharedLog.kept_, std::nullopt);
        if (kept && (!best || std::pair(kept->isSound, kept->block) < std::pair(best->isSound, best->block)))
            best = std::move(kept);
    }
    return best ? std::optional(std::move(best->chart)) : std::nullopt;
}

} // namespace texelscope::emulator
