#include "trace/rules/fact_rules.hpp"

#include <fmt/ranges.h>

namespace texelscope::rules {

namespace {

using RaceReason = seen::Race::Reason;
using RacePath = seen::Race::Path;

Remark remarkOn(const seen::Rival& rival, const Context& context) {
    const std::string block = rival.block == context.observation.threads->block
                                  ? ""
                                  : fmt::format(" of block ({})", fmt::join(rival.block, ", "));
    return {rival.place,
            fmt::format("thread ({}){} {} it here", fmt::join(rival.thread, ", "), block, verbOf(rival.use)),
            Remark::Role::RivalAccess};
}

/// The cure for a race depends on who the two threads are, and on where their accesses stand in the source.
class RaceRules {
public:
    RaceRules(const seen::Race& fact, const Context& context)
        : fact_(fact), rival_(fact.rival), own_(*context.observation.threads),
          isShared_(fact.memory.kind == SeenMemory::Kind::Shared ||
                    fact.memory.kind == SeenMemory::Kind::DynamicShared),
          isOneLine_(fact.rival.place.line() == context.observation.when.place.line()) {}

    [[nodiscard]] Draft finding() const {
        const bool bothWrite = fact_.access.use == Use::Write && rival_.use == Use::Write;
        if (const std::optional<std::int64_t> length = bothWrite && isOneLine_ ? rowLength() : std::nullopt)
            return race("two threads write {}, because the index takes a row to have {} elements, and there are more "
                        "threads along it. Use the real row length in the index, and stop the threads past its end",
                        place(), *length)
                .with(Hint::RowsOverlap);
        if (fact_.reason == RaceReason::LostUpdate) return lostUpdate();
        if (fact_.reason == RaceReason::NoFence && isShared_)
            return race("a thread {} {} that another writes. An atomic or a flag lies between the two, but that orders "
                        "nothing. Put __syncthreads() between them, outside any if. Only where the thread waits for a "
                        "lock "
                        "or a flag, call __threadfence_block() between the write and its signal in place of that",
                        verbOf(fact_.access.use), place())
                .with(Hint::NeedsBarrier);
        if (fact_.reason == RaceReason::NoFence)
            return race("a thread {} {} once an atomic or a flag says that another is done with it. But with no fence, "
                        "that thread's write may arrive later than its signal. Call __threadfence() after the write, "
                        "and before the atomic or the flag; __threadfence_block() does not reach another block",
                        verbOf(fact_.access.use), place())
                .with(Hint::NeedsFence);
        if (bothWrite && isOneLine_ && fact_.path != RacePath::InFreeLoop) return severalWriters();
        Draft draft = race("a thread {} {} that another {}, and the two race: either may come first, so the result can "
                           "change from run to run",
                           verbOf(fact_.access.use), place(), verbOf(rival_.use));
        const auto [cure, hint] = isShared_ || fact_.isOnlyBlock ? cureInBlock() : cureInGrid();
        return std::move(draft).adding(cure).with(hint);
    }

private:
    template <class... Args> [[nodiscard]] Draft race(fmt::format_string<Args...> message, Args&&... args) const {
        return draft(isShared_ ? FindingId::SharedRace : FindingId::GlobalRace,
                     isShared_ ? Severity::Error : Severity::Warning, message, std::forward<Args>(args)...);
    }

    [[nodiscard]] std::string place() const {
        if (fact_.memory.kind == SeenMemory::Kind::Array) return "a texel of a surface";
        if (fact_.memory.kind == SeenMemory::Kind::Block) return "a place in device memory";
        return fmt::format("an element of {}", nameOfVariable(fact_.memory));
    }

    [[nodiscard]] std::int64_t along(std::size_t axis, const Index3& block, const Index3& thread) const {
        return (isShared_ ? 0 : std::int64_t{block[axis]} * fact_.blockSize[axis]) + thread[axis];
    }

    /// The n for which both threads' index is y * n + x, or x * n + y.
    [[nodiscard]] std::optional<std::int64_t> rowLength() const {
        constexpr std::int64_t mostChannels = 4;
        const std::int64_t element = fact_.access.offset / static_cast<std::int64_t>(fact_.access.bytes);
        for (const std::size_t row : {1U, 0U}) {
            const std::int64_t x = along(1 - row, own_.block, own_.thread);
            const std::int64_t y = along(row, own_.block, own_.thread);
            const std::int64_t dx = along(1 - row, rival_.block, rival_.thread) - x;
            const std::int64_t dy = y - along(row, rival_.block, rival_.thread);
            if (dy == 0 || dx % dy != 0 || dx / dy < 2) continue;
            for (std::int64_t channels = 1; channels <= mostChannels; ++channels) {
                if (element / channels == y * (dx / dy) + x) return dx / dy;
            }
        }
        return std::nullopt;
    }

    /// Whether they are the same thread of two blocks.
    [[nodiscard]] bool ignoresBlock() const { return rival_.block != own_.block && rival_.thread == own_.thread; }

    [[nodiscard]] Draft lostUpdate() const {
        return race("several threads read, change and write {}. On a GPU they read it at "
                    "once, and most of the changes are lost. No barrier or fence prevents that: use an atomic, such as "
                    "atomicAdd or atomicMax. It returns the old value, so take a slot in a list from that",
                    place())
            .adding(fact_.memory.kind == SeenMemory::Kind::Array ? "A surface has no atomics, so count in device memory"
                    : fact_.access.bytes == sizeof(std::uint64_t)
                        ? "For an integer of 8 bytes, atomicAdd needs an unsigned long long"
                        : "")
            .adding(ignoresBlock() ? "If each block is meant to have elements of its own, the index lacks blockIdx"
                                   : "")
            .with(Hint::NeedsAtomic);
    }

    [[nodiscard]] Draft severalWriters() const {
        return race("several threads write different values to {}. They race, and any one of the values may stay",
                    place())
            .adding(ignoresBlock() ? "They are the same thread of two blocks, so the index seems to lack blockIdx"
                                   : "Give each thread an index of its own, or let only one of them write")
            .with(Hint::RowsOverlap);
    }

    [[nodiscard]] std::pair<std::string_view, Hint> cureInBlock() const {
        if (fact_.path == RacePath::AcrossLoopEnd)
            return {"The two belong to different turns of a loop, and no barrier ends a turn. Put __syncthreads() at "
                    "the end of the loop's body",
                    Hint::NeedsBarrierInLoop};
        if (isOneLine_ && fact_.path == RacePath::InFreeLoop)
            return {"No barrier ends a turn of this loop, so one thread can be a turn ahead of another. Put "
                    "__syncthreads() at the end of the loop's body, outside any if",
                    Hint::NeedsBarrierInLoop};
        if (isOneLine_ && fact_.access.use != Use::Atomic && rival_.use != Use::Atomic)
            return {"Both are in this statement, so it needs a temporary: work the value out into a local variable, "
                    "call __syncthreads() outside any if, and only then write it",
                    Hint::NeedsTemporary};
        return {fact_.path == RacePath::InFreeLoop
                    ? "Put __syncthreads() between the two, and at the end of the loop's body, outside any if"
                    : "Put __syncthreads() between the two, outside any if",
                Hint::NeedsBarrier};
    }

    [[nodiscard]] std::pair<std::string_view, Hint> cureInGrid() const {
        if (fact_.access.use == Use::Atomic || rival_.use == Use::Atomic)
            return {
                "Clear it before the launch, and use its value in a later one. __syncthreads() is enough only where "
                "a single block uses the place",
                Hint::None};
        if (rival_.block != own_.block)
            return {"They are in different blocks, and __syncthreads() orders only the threads of one. Write to a "
                    "second buffer, or do each step in a launch of its own",
                    Hint::None};
        return {"Write to a second buffer, or do each step in a launch of its own. __syncthreads() between the two is "
                "enough only if no other block uses what this one writes",
                Hint::NeedsBarrier};
    }

    const seen::Race& fact_;
    const seen::Rival& rival_;
    const Culprits& own_;
    bool isShared_;
    bool isOneLine_;
};

} // namespace

Ruling rule(const seen::Race& fact, const Context& context) {
    Draft draft = RaceRules(fact, context).finding().with({remarkOn(fact.rival, context)});
    const bool isBlock = fact.memory.kind == SeenMemory::Kind::Block || fact.memory.kind == SeenMemory::Kind::Array;
    return std::move(draft).with(isBlock ? Remarks{originOf(fact.memory)} : Remarks());
}

Ruling rule(const seen::FetchRace& fact, const Context& context) {
    return warning(FindingId::FetchOfWritten,
                   "this launch writes the memory that it fetches through a texture. The texture cache does not see "
                   "those writes, so a fetch may give the old value or the new. Write to a second buffer, and swap the "
                   "two between launches")
        .with({remarkOn(fact.rival, context)});
}

Ruling rule(const seen::DynamicArraysOverlap& fact, const Context& /*context*/) {
    return error(FindingId::SharedArraysOverlap,
                 "a thread reads {0}, whose value {1} has overwritten: all extern __shared__ arrays start at the same "
                 "address. Declare only {0} so, and make {1} a pointer to the first byte after its elements",
                 fact.name, fact.other)
        .with({{fact.overwrittenAt, fmt::format("{} is written here", fact.other), Remark::Role::RivalAccess}});
}

} // namespace texelscope::rules
