#include "program/runtime/races.hpp"

#include "program/runtime/worker.hpp"

namespace texelscope::runtime {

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

std::string_view verbOf(Use use) {
    constexpr std::array<std::string_view, 4> verbs{"reads", "writes", "atomically changes", "fetches"};
    return verbs[static_cast<std::size_t>(use)];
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
    const Touch now{worker_.scheduler.clock().now, static_cast<std::uint32_t>(access.caller),
                    static_cast<std::uint16_t>(worker_.scheduler.current()), access.use};
    if (access.writes()) {
        cell.write = now;
        return;
    }
    if (cell.reads[0].thread != now.thread || cell.reads[0].time < worker_.scheduler.clock().blockStart)
        cell.reads[1] = cell.reads[0];
    cell.reads[0] = now;
}

void Races::touch(std::span<Cell> cells, const Access& access, const char* name) {
    if (access.writes()) settle();
    const bool shared = name != nullptr;
    const std::uint64_t blockStart = worker_.scheduler.clock().blockStart;
    for (const Cell& cell : cells) {
        const Touch* rival = rivalIn(cell, access, shared);
        if (rival == nullptr) [[likely]]
            continue;
        const bool readItself = cell.reads[0].time >= blockStart && cell.reads[0].thread == worker_.scheduler.current();
        const Conflict conflict{access, *rival, name,
                                access.use == Use::Write && rival->use == Use::Write && readItself};
        const bool hadValue = !shared || cell.write.time >= blockStart;
        if (access.writes() && hadValue && rival->use != Use::Fetch && access.bytes <= pending_.before.size()) {
            pending_ = {cells, conflict};
            std::memcpy(pending_.before.data(), at(access.address), access.bytes);
        } else {
            report(conflict);
        }
        break;
    }
    for (Cell& cell : cells) record(cell, access);
}

void Races::settlePending() {
    const std::span<Cell> cells = std::exchange(pending_.cells, {});
    const Access& access = pending_.conflict.access;
    if (std::memcmp(pending_.before.data(), at(access.address), access.bytes) != 0) report(pending_.conflict);
    else
        for (Cell& cell : cells) cell.write.changedNothing = true;
}

void Races::report(const Conflict& conflict) {
    const Access& access = conflict.access;
    const Touch& other = conflict.other;
    const bool fetches = access.use == Use::Fetch || other.use == Use::Fetch;
    sawGlobalRace_ = sawGlobalRace_ || conflict.name == nullptr;
    if ((fenced && !fetches) || peeksBeforeAtomic(access, other)) return;
    FindingId id = conflict.name != nullptr ? FindingId::SharedRace : FindingId::GlobalRace;
    if (fetches) id = FindingId::FetchOfWritten;
    if (id == FindingId::SharedRace && worker_.watched) worker_.sharedLog.markRace(access, other);
    worker_.reportFor(worker_.scheduler.current(), id, access.caller, [&] {
        const bool sameBlock = other.time >= worker_.scheduler.clock().blockStart;
        const std::string who = sameBlock ? fmt::format("thread ({})", fmt::join(worker_.indexOf(other.thread), ", "))
                                          : "a thread of another block";
        ProgramFinding finding{.related = {{{{other.caller}}, fmt::format("{} {} it here", who, verbOf(other.use))}}};
        if (fetches) {
            finding.severity = Severity::Warning;
            finding.message =
                "this launch writes the memory that it fetches through a texture. The texture cache does not see those "
                "writes, so a fetch may give the old value or the new. Write to a second buffer, and swap the two "
                "between launches";
        } else if (conflict.name != nullptr) {
            finding.message = fmt::format(
                "a thread {} an element of {} that another {}, with no barrier between them. Either may come "
                "first, so the result can change from run to run. Put __syncthreads() between the two",
                verbOf(access.use), conflict.name, verbOf(other.use));
        } else if (conflict.losesUpdate) {
            finding.severity = Severity::Warning;
            finding.message = "several threads read, change and write the same place in device memory. Here they take "
                              "turns, but on a GPU "
                              "they read it at once and most of the changes are lost. Use an atomic, such as atomicAdd";
        } else {
            finding.severity = Severity::Note;
            finding.message = fmt::format(
                "a thread {} a place in device memory that another {} in the same launch. Here they run in order, "
                "but on a GPU either may come first. If the order matters, use a second buffer or a second launch",
                verbOf(access.use), verbOf(other.use));
        }
        return finding;
    });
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

} // namespace texelscope::runtime
