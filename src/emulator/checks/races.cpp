#include "emulator/checks/races.hpp"

#include "emulator/device/device.hpp"

namespace texelscope::emulator {

using RaceReason = seen::Race::Reason;

void Cells::split(std::size_t allBytes, std::size_t offset, std::size_t bytes) {
    constexpr int widestBits = 4;
    const int bits = std::min(std::countr_zero(offset | bytes), widestBits);
    std::vector<Cell> finer(divideUp(allBytes, std::size_t{1} << bits));
    for (std::size_t i = 0; i < finer.size() && !all_.empty(); ++i) finer[i] = all_[i >> (bits_ - bits)];
    all_ = std::move(finer);
    bits_ = bits;
}

/// Whether no barrier and no warp function lies between the two.
[[gnu::always_inline]] inline bool Races::isUnordered(const Touch& other, bool shared) const {
    const SyncClock& clock = worker_.scheduler.clock();
    if (other.time < clock.lastBarrier) return !shared && other.time != 0 && other.time < clock.blockStart;
    const unsigned me = worker_.scheduler.current();
    if (other.thread == me) return false;
    return other.thread / warpLanes != me / warpLanes ||
           other.time >= std::min(clock.lastWarpSync[me], clock.lastWarpSync[other.thread]);
}

/// Of two such accesses, one of which writes. Empty where they are sound all the same.
std::optional<RaceReason> Races::judge(const Access& access, const Touch& other, bool shared) const {
    using enum texelscope_rt::AccessTrait;
    const bool isAtomic = access.use == Use::Atomic;
    const bool otherIsAtomic = other.use == Use::Atomic;
    if ((isAtomic || access.has(Peek)) && (otherIsAtomic || other.has(Peek))) return std::nullopt;
    if (other.changedNothing && !access.writes()) return std::nullopt;

    const Handovers& handovers = worker_.handovers;
    const bool losesUpdate =
        access.writes() && access.has(Update) && (otherIsAtomic || (other.use == Use::Write && other.has(Update)));
    const bool areSignals = (isAtomic || access.has(Volatile)) && (otherIsAtomic || other.has(Volatile));
    // In shared memory, volatile mostly marks the data of a warp that runs in step. A flag there comes after a fence.
    const bool isFlag = !shared || isAtomic || otherIsAtomic ||
                        handovers.hasFenced(access.writes() ? worker_.scheduler.current() : other.thread);
    if (areSignals && isFlag && !losesUpdate) return std::nullopt;

    const bool isOwnBlock = other.time >= worker_.scheduler.clock().blockStart;
    const Handover handover = isOwnBlock ? handovers.of(other.thread, other.time) : other.handover;
    // An atomic is its own signal, and data that is merely volatile is none.
    const bool isHandedOn =
        otherIsAtomic || handover == Handover::Fenced || (handover == Handover::Signalled && !areSignals);
    if (!isHandedOn || !handovers.hasAcquiredSince(other.time))
        return losesUpdate ? RaceReason::LostUpdate : RaceReason::Unordered;
    if (handover == Handover::Fenced || other.use == Use::Read || otherIsAtomic) return std::nullopt;
    return RaceReason::NoFence;
}

[[gnu::always_inline]] inline std::optional<Races::Conflict> Races::conflictIn(const Cell& cell, const Access& access,
                                                                               const SharedVariable* variable) const {
    // The texture cache is not told of writes, so no barrier makes one safe to fetch.
    if (access.use == Use::Fetch)
        return cell.write.time != 0 ? std::optional(Conflict{access, cell.write}) : std::nullopt;
    const bool shared = variable != nullptr;
    const auto find = [&](const auto& others) -> std::optional<Conflict> {
        for (const Touch* other : others) {
            if (!isUnordered(*other, shared)) [[likely]]
                continue;
            if (other->use == Use::Fetch) return Conflict{access, *other};
            if (const std::optional<RaceReason> reason = judge(access, *other, shared))
                return Conflict{access, *other, variable, *reason};
        }
        return std::nullopt;
    };
    if (cell.write.use == Use::Atomic) [[unlikely]] {
        if (auto conflict = find(std::array{&cell.otherAtomic, &cell.plainWrite})) return conflict;
    }
    return access.writes() ? find(std::array{&cell.write, &cell.reads[0], &cell.reads[1]})
                           : find(std::array{&cell.write});
}

[[gnu::always_inline]] inline void Races::record(Cell& cell, const Access& access, bool shared) const {
    constexpr std::uint64_t timeBits = (std::uint64_t{1} << 56) - 1;
    constexpr Address addressBits = (Address{1} << 48) - 1;
    constexpr unsigned traitBits = 0xF;
    const SyncClock& clock = worker_.scheduler.clock();
    const Touch now{.time = clock.now & timeBits,
                    .caller = access.caller & addressBits,
                    .thread = worker_.scheduler.current() % mostThreads,
                    .use = access.use,
                    .traits = access.traits & traitBits};
    const auto replace = [&](Touch& last, Touch& earlier) {
        // No barrier will put another block's access in order, so it is the one to keep.
        const bool keepsEarlier =
            !shared && earlier.time != 0 && earlier.time < clock.blockStart && earlier.handover == Handover::None;
        if (!keepsEarlier && (last.thread != now.thread || last.time < clock.blockStart)) earlier = last;
        last = now;
    };
    if (!access.writes()) {
        replace(cell.reads[0], cell.reads[1]);
    } else if (access.use != Use::Atomic) {
        cell.write = now;
    } else if (cell.write.use == Use::Atomic) {
        replace(cell.write, cell.otherAtomic);
    } else {
        cell.plainWrite = std::exchange(cell.write, now);
        cell.otherAtomic = Touch();
    }
}

void Races::awaitWrite(std::span<Cell> cells, const Conflict& conflict) {
    const Access& access = conflict.access;
    const bool hadValue = conflict.shared != nullptr ? cells[0].write.time >= worker_.scheduler.clock().blockStart
                                                     : !cudaMemory.contains(access.address) ||
                                                           worker_.touches.isAnyFilled({access.address, 1});
    if (hadValue && conflict.other.use != Use::Fetch && access.bytes <= pending_.before.size()) {
        pending_ = {cells, conflict};
        std::memcpy(pending_.before.data(), at(access.address), access.bytes);
    } else if (conflict.other.time != 0) {
        observe(conflict);
    }
}

void Races::touch(std::span<Cell> cells, const Access& access, const SharedVariable* variable) {
    if (access.writes()) settle();
    bool isSound = true;
    for (const Cell& cell : cells) {
        const std::optional<Conflict> conflict = conflictIn(cell, access, variable);
        if (!conflict) [[likely]]
            continue;
        if (access.writes()) awaitWrite(cells, *conflict);
        else observe(*conflict);
        isSound = false;
        break;
    }
    if (isSound && variable == nullptr && access.writes()) awaitWrite(cells, Conflict{access, Touch()});
    for (Cell& cell : cells) record(cell, access, variable != nullptr);
}

void Races::touchWatched(const Access& access) {
    const std::uint64_t blockStart = worker_.scheduler.clock().blockStart;
    const std::size_t offset = access.address % lineBytes;
    WatchedLine& line = watched_[access.address - offset];
    if (linesOfBlock_.empty()) blocks_.emplace_back(blockStart, worker_.blockIndex());
    if (std::exchange(line.lastBlockStart, blockStart) != blockStart) linesOfBlock_.push_back(&line);
    if (!line.cells.suit(offset, access.bytes)) {
        settle();
        line.cells.split(lineBytes, offset, access.bytes);
    }
    touch(line.cells.at(offset, access.bytes), access, nullptr);
}

void Races::settlePending() {
    const std::span<Cell> cells = std::exchange(pending_.cells, {});
    const Access& access = pending_.conflict.access;
    const Touch& other = pending_.conflict.other;
    // Lanes that run in step all read the old value, so each writes what the one before it has just written.
    const bool repeatsUpdate =
        pending_.conflict.reason == RaceReason::LostUpdate && access.has(texelscope_rt::Volatile);
    const bool dependsOnOther =
        (repeatsUpdate || (access.use == Use::Atomic && other.use == Use::Write)) && !other.changedNothing;
    if (!dependsOnOther && std::memcmp(pending_.before.data(), at(access.address), access.bytes) == 0)
        for (Cell& cell : cells) cell.write.changedNothing = true;
    else if (other.time != 0) observe(pending_.conflict);
}

seen::Rival Races::rivalOf(const Touch& other) const {
    const std::uint64_t time = other.time;
    Index3 block = worker_.blockIndex();
    if (time < worker_.scheduler.clock().blockStart)
        block = std::prev(std::ranges::upper_bound(blocks_, time, {}, &decltype(blocks_)::value_type::first))->second;
    return {other.use, worker_.device.modules.placeOf(other.caller), block, worker_.indexOf(other.thread)};
}

seen::Race Races::describe(const Conflict& conflict) const {
    const auto& [access, other, shared, reason] = conflict;
    const auto [memory, range] =
        shared != nullptr ? std::pair(shared->seen, shared->range) : worker_.device.memoryAround(access.address);
    // Code lies in the order of the source.
    const auto [first, last] = std::minmax<Address>({access.caller, other.caller});
    const Address barrier = worker_.scheduler.barrierCaller();
    seen::Race::Path path{};
    if (first < barrier && barrier < last) path = seen::Race::Path::AcrossLoopEnd;
    else if (access.has(texelscope_rt::InFreeLoop) && other.has(texelscope_rt::InFreeLoop))
        path = seen::Race::Path::InFreeLoop;
    const dim3& size = worker_.launch->queued.block;
    return {reason,
            access.seenIn(range),
            rivalOf(other),
            memory,
            path,
            {size.x, size.y, size.z},
            worker_.launch->blocks() == 1};
}

void Races::observe(const Conflict& conflict) {
    const Access& access = conflict.access;
    const unsigned thread = worker_.scheduler.current();
    foundInDeviceMemory_ = foundInDeviceMemory_ || conflict.shared == nullptr;
    if (access.use == Use::Fetch || conflict.other.use == Use::Fetch) {
        worker_.observeOf(thread, access.caller, [&] { return seen::FetchRace{rivalOf(conflict.other)}; });
        return;
    }
    if (conflict.shared != nullptr && worker_.recordsDetail) worker_.sharedLog.markRace(access, conflict.other);
    worker_.observeOf(thread, access.caller, [&] { return describe(conflict); }, static_cast<int>(conflict.reason));
}

void Races::beginRun() {
    if (!watched_.empty()) watched_ = decltype(watched_)();
    blocks_.clear();
    foundInDeviceMemory_ = false;
}

void Races::endBlock() {
    const Handovers& handovers = worker_.handovers;
    for (WatchedLine* line : handovers.blockHasSignalled() ? std::span(linesOfBlock_) : std::span<WatchedLine*>()) {
        for (Cell& cell : line->cells.all()) {
            for (Touch* touch : cell.touches()) {
                if (touch->time >= line->lastBlockStart)
                    touch->handover = handovers.toOtherBlocks(touch->thread, touch->time);
            }
        }
    }
    linesOfBlock_.clear();
}

} // namespace texelscope::emulator
