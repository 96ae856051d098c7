#include "debug/stepping.hpp"

#include "scenario/surface/surface_functions.hpp"
#include "scenario/tables/fetch_type.hpp"
#include "trace/scenarios.hpp"

namespace texelscope {

namespace {

std::optional<std::uint64_t> find(const ThreadRun& run, const ThreadState& from, Direction direction,
                                  const ThreadRun::Test& test) {
    return direction == Direction::Forwards ? run.findFrom(from.step.number + 1, test)
                                            : run.findBefore(from.step.number, test);
}

bool fetches(const ThreadState& state) { return !state.step.fetches.empty(); }

bool writesTo(const ThreadRun& run, const ThreadState& state, const BufferPart& part) {
    const std::vector<BufferFacts>& buffers = run.launch().facts.buffers;
    const auto buffer = std::ranges::find(buffers, part.buffer, &BufferFacts::id);
    if (buffer == buffers.end()) return false;
    const auto overlaps = [first = buffer->address + part.offset, &part](std::uint64_t address, std::size_t bytes) {
        return address < first + part.bytes && first < address + bytes;
    };
    const auto writesTexel = [&](const StepFetch& fetch) {
        if (!fetch.writes || !run.facts().textures[fetch.texture].hasMemory) return false;
        const question::Steps::UsedTexture& surface = run.facts().textures[fetch.texture];
        const SurfaceLanding landing =
            landingOf(surfaceShape(scenarioOf(surface, fetch)), placeOf(fetch.function, fetch.point()),
                      sizeOf(fetch.type), fetch.boundaryMode);
        return landing.offset && overlaps(surface.address + *landing.offset, sizeOf(fetch.type));
    };
    return std::ranges::any_of(state.step.fetches, writesTexel) ||
           std::ranges::any_of(state.step.accesses, [&](const StepAccess& access) {
               return access.writes() && overlaps(access.address, access.bytes);
           });
}

std::optional<std::uint64_t> stepAt(const ThreadRun& run, const opening::AtStep& wanted) {
    return std::min(wanted.step, run.stepCount() - 1);
}

std::optional<std::uint64_t> stepAt(const ThreadRun& run, const opening::AtWrite& wanted) {
    std::optional<std::uint64_t> found;
    for (std::size_t i = 0; i <= wanted.later; ++i) {
        const auto earlier = run.findBefore(found.value_or(run.stepCount()), [&](const ThreadState& state) {
            return writesTo(run, state, wanted.part);
        });
        if (!earlier) break;
        found = earlier;
    }
    return found;
}

std::optional<std::uint64_t> stepAt(const ThreadRun& run, const opening::AtFault& wanted) {
    std::map<std::pair<std::size_t, Function>, AimFinder> aims;
    const auto aimsOutside = [&](const StepFetch& fetch) {
        const question::Steps::UsedTexture& texture = run.facts().textures[fetch.texture];
        const std::pair key(fetch.texture, fetch.function);
        if (texture.hasMemory && !aims.contains(key)) aims.try_emplace(key, scenarioOf(texture, fetch), nullptr);
        return texture.hasMemory && aims.at(key).aimOf(fetch.point()).isOutside;
    };
    std::optional<std::uint64_t> firstVisit;
    std::optional<std::uint64_t> firstEffect;
    std::optional<std::uint64_t> firstOutside;
    const std::optional<std::uint64_t> seen = run.findFrom(0, [&](const ThreadState& state) {
        const Step& step = state.step;
        if (run.lineOf(state) != wanted.line) return false;
        if (!firstVisit) firstVisit = step.number;
        if (!firstEffect && (fetches(state) || !step.accesses.empty())) firstEffect = step.number;
        if (!firstOutside && std::ranges::any_of(step.fetches, aimsOutside)) firstOutside = step.number;
        return step.hasFinding;
    });
    for (const auto& candidate : {seen, firstOutside, firstEffect, firstVisit}) {
        if (candidate) return candidate;
    }
    return std::nullopt;
}

std::optional<std::uint64_t> stepAt(const ThreadRun& run, const opening::AtFetch& wanted) {
    std::uint64_t count = 0;
    return run.findFrom(0, [&](const ThreadState& state) {
        return fetches(state) && run.lineOf(state) == wanted.line && (count += state.step.fetches.size()) > wanted.nth;
    });
}

std::optional<std::uint64_t> stepAt(const ThreadRun& run, const opening::AtProbe& wanted) {
    return run.findFrom(0, [&](const ThreadState& state) { return run.passesOf(state, wanted.probe) > wanted.nth; });
}

std::optional<std::uint64_t> stepAt(const ThreadRun& run, const BlockWrite& wanted) {
    return run.findFrom(0, [&](const ThreadState& state) { return state.writes > wanted.earlier; });
}

} // namespace

std::optional<std::uint64_t> stepOver(const ThreadRun& run, const ThreadState& from, Direction direction) {
    return find(run, from, direction,
                [&](const ThreadState& state) { return state.frames.size() <= from.frames.size(); });
}

std::optional<std::uint64_t> stepOut(const ThreadRun& run, const ThreadState& from, Direction direction) {
    if (from.frames.size() == 1) return std::nullopt;
    return find(run, from, direction,
                [&](const ThreadState& state) { return state.frames.size() < from.frames.size(); });
}

std::optional<std::uint64_t> stepToFetch(const ThreadRun& run, const ThreadState& from, Direction direction) {
    return run.fetchCount() != 0 ? find(run, from, direction, fetches) : std::nullopt;
}

std::optional<std::uint64_t> stepToBarrier(const ThreadRun& run, const ThreadState& from, Direction direction) {
    return find(run, from, direction, [](const ThreadState& state) { return state.step.hasBarrier; });
}

std::optional<std::uint64_t> stepToLine(const ThreadRun& run, const ThreadState& from, const SourceLine& line) {
    const auto isThere = [&](const ThreadState& state) { return run.lineOf(state) == line; };
    const std::optional<std::uint64_t> next = find(run, from, Direction::Forwards, isThere);
    return next ? next : run.findBefore(from.step.number + 1, isThere);
}

std::optional<PathFetch> fetchAround(const ThreadRun& run, const ThreadState& state) {
    if (run.path().empty()) return std::nullopt;
    if (state.step.number < run.path()[0].step) return run.path()[0];
    if (state.lastFetchStep == state.step.number) return PathFetch{state.step.number, state.step.fetches.back()};
    return PathFetch{state.lastFetchStep, run.stateAt(state.lastFetchStep).step.fetches.back()};
}

std::optional<StepFetch> nthFetchAt(const ThreadRun& run, const TracedSite& site, std::uint64_t nth) {
    std::optional<StepFetch> found;
    static_cast<void>(run.findFrom(0, [&](const ThreadState& state) {
        for (const StepFetch& fetch : state.step.fetches) {
            const bool isOfSite =
                fetch.function == site.function && fetch.type == site.type && fetch.writes == site.writes;
            if (!found && isOfSite && run.lineOf(state) == site.when.place.line() && nth-- == 0) found = fetch;
        }
        return found.has_value();
    }));
    return found;
}

std::uint64_t openingStep(const ThreadRun& run, const Opening& opening) {
    return std::visit([&](const auto& wanted) { return stepAt(run, wanted); }, opening).value_or(0);
}

Scenario scenarioOf(const question::Steps::UsedTexture& texture, const StepFetch& fetch) {
    Scenario scenario = scenarioOf(texture.setup);
    scenario.fetch = {fetch.function, fetch.type, fetch.component, fetch.boundaryMode};
    return scenario;
}

std::optional<VariablePick> likePick(const ThreadRun& run, const VariablePick& pick) {
    std::optional<VariablePick> found;
    static_cast<void>(run.findFrom(0, [&](const ThreadState& state) {
        const auto named = run.lineOf(state) == pick.line ? numberCalled(run, state, pick.name) : std::nullopt;
        if (named) found = pickAt(run, state, state.frames.size() - 1, *named->variable, named->number);
        return named.has_value();
    }));
    if (found) found->nth = pick.nth;
    return found;
}

} // namespace texelscope
