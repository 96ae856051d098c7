#include "emulator/checks/races.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

namespace {

constexpr std::size_t cellsForReads = 1 << 15;
constexpr std::size_t cellsInAll = 1 << 16;
constexpr std::size_t mostProbed = 1 << 21;

/// As in `if (value > most) atomicMax(&most, value)`, where a stale value only costs an atomic that was not needed.
bool peeksBeforeAtomic(const Access& access, const Touch& other) {
    constexpr Address oneStatement = 128;
    if (access.use == Use::Read && other.use == Use::Atomic) return other.caller - access.caller < oneStatement;
    return access.use == Use::Atomic && other.use == Use::Read && access.caller - other.caller < oneStatement;
}

} // namespace

[[gnu::always_inline]] inline bool Races::isUnordered(const Touch& other, bool shared) const {
    const SyncClock& clock = worker_.scheduler.clock();
    if (other.time < clock.lastBarrier) return !shared && other.time != 0 && other.time < clock.blockStart;
    const unsigned me = worker_.scheduler.current();
    if (other.thread == me) return false;
    return other.thread / warpLanes != me / warpLanes ||
           other.time >= std::min(clock.lastWarpSync[me], clock.lastWarpSync[other.thread]);
}

[[gnu::always_inline]] inline const Touch* Races::rivalIn(const Cell& cell, const Access& access, bool shared) const {
    // The texture cache is not told of writes, so no barrier makes one safe to fetch.
    if (access.use == Use::Fetch) return cell.write.time != 0 ? &cell.write : nullptr;
    const bool bothAtomic = access.use == Use::Atomic && cell.write.use == Use::Atomic;
    const bool harmless = bothAtomic || (cell.write.changedNothing && !access.writes());
    if (!harmless && isUnordered(cell.write, shared)) return &cell.write;
    if (!access.writes()) return nullptr;
    const auto* reader = std::ranges::find_if(cell.reads, [&](const Touch& read) { return isUnordered(read, shared); });
    return reader != cell.reads.end() ? reader : nullptr;
}

void Races::record(Cell& cell, const Access& access) const {
    constexpr Address addressBits = (Address{1} << 48) - 1;
    const Touch now{worker_.scheduler.clock().now, access.caller & addressBits,
                    worker_.scheduler.current() % mostThreads, access.use};
    if (access.writes()) {
        cell.write = now;
        return;
    }
    if (cell.reads[0].thread != now.thread || cell.reads[0].time < worker_.scheduler.clock().blockStart)
        cell.reads[1] = cell.reads[0];
    cell.reads[0] = now;
}

void Races::touch(std::span<Cell> cells, const Access& access, const SeenMemory* variable) {
    if (access.writes()) settle();
    const bool shared = variable != nullptr;
    const std::uint64_t blockStart = worker_.scheduler.clock().blockStart;
    for (const Cell& cell : cells) {
        const Touch* rival = rivalIn(cell, access, shared);
        if (rival == nullptr) [[likely]]
            continue;
        const bool readItself = cell.reads[0].time >= blockStart && cell.reads[0].thread == worker_.scheduler.current();
        const Conflict conflict{access, *rival, variable,
                                access.use == Use::Write && rival->use == Use::Write && readItself};
        const bool hadValue = !shared || cell.write.time >= blockStart;
        if (access.writes() && hadValue && rival->use != Use::Fetch && access.bytes <= pending_.before.size()) {
            pending_ = {cells, conflict};
            std::memcpy(pending_.before.data(), at(access.address), access.bytes);
        } else {
            observe(conflict);
        }
        break;
    }
    for (Cell& cell : cells) record(cell, access);
}

void Races::settlePending() {
    const std::span<Cell> cells = std::exchange(pending_.cells, {});
    const Access& access = pending_.conflict.access;
    if (std::memcmp(pending_.before.data(), at(access.address), access.bytes) != 0) observe(pending_.conflict);
    else
        for (Cell& cell : cells) cell.write.changedNothing = true;
}

void Races::observe(const Conflict& conflict) {
    const Access& access = conflict.access;
    const Touch& other = conflict.other;
    const bool fetches = access.use == Use::Fetch || other.use == Use::Fetch;
    sawGlobalRace_ = sawGlobalRace_ || conflict.shared == nullptr;
    if ((fenced && !fetches) || peeksBeforeAtomic(access, other)) return;
    const auto rival = [&] {
        const bool sameBlock = other.time >= worker_.scheduler.clock().blockStart;
        return seen::Rival{other.use, worker_.device.modules.placeOf(other.caller),
                           sameBlock ? std::optional(worker_.indexOf(other.thread)) : std::nullopt};
    };
    const unsigned thread = worker_.scheduler.current();
    if (fetches) {
        worker_.observeOf(thread, access.caller, [&] { return seen::FetchRace{rival()}; });
    } else if (conflict.shared == nullptr) {
        worker_.observeOf(thread, access.caller,
                          [&] { return seen::GlobalRace{access.use, rival(), conflict.losesUpdate}; });
    } else {
        if (worker_.recordsDetail) worker_.sharedLog.markRace(access, other);
        worker_.observeOf(thread, access.caller,
                          [&] { return seen::SharedRace{access.use, rival(), *conflict.shared}; });
    }
}

void Races::beginProbe() {
    probed_ = 0;
    sawGlobalRace_ = false;
    worker_.probing = true;
}

void Races::probe(const Access& access) {
    if (++probed_ == mostProbed) worker_.probing = false;
    auto cell = global_.find(access.address);
    if (cell == global_.end()) {
        if (global_.size() >= (access.writes() ? cellsInAll : cellsForReads)) return;
        cell = global_.try_emplace(access.address).first;
    }
    touch({&cell->second, 1}, access, nullptr);
}

bool Races::endProbe() {
    worker_.probing = false;
    global_.clear();
    return sawGlobalRace_;
}

} // namespace texelscope::emulator
