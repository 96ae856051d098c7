#include "debug/thread_run.hpp"

#include "base/files.hpp"
#include "scenario/tables/fetch_type.hpp"

#include <cmath>

namespace texelscope {

namespace {

template <class Item> void keepEverySecond(std::vector<Item>& items) {
    std::size_t index = 0;
    std::erase_if(items, [&](const Item& /*item*/) { return index++ % 2 == 1; });
}

bool holdsNan(const ThreadState& state, const SourceProbes& probes) {
    const auto isNanFloat = [](const std::byte* bytes, std::size_t count) {
        return (count == sizeof(float) && std::isnan(loadScalar(ScalarType::Float32, bytes, 0))) ||
               (count == sizeof(double) && std::isnan(loadScalar(ScalarType::Float64, bytes, 0)));
    };
    const Step& step = state.step;
    const auto setsNan = [&](const Assignment& set) {
        const LocalVariable& local = *state.frames.back().find(set.variable);
        // Finding the part's type is slow, and seldom needed.
        return (set.bytes == sizeof(std::uint16_t) || isNanFloat(&local.bytes[set.offset], set.bytes)) &&
               partHolding(local.value(), set.offset, set.bytes).isNan();
    };
    const auto movesNan = [&](const StepAccess& access) {
        return probes[access.probe].accessed->kind == ValueKind::Float && isNanFloat(access.value.data(), access.bytes);
    };
    const auto fetchesNan = [](const StepFetch& fetch) {
        return kindOf(fetch.type) == ChannelKind::Float &&
               std::ranges::any_of(fetch.value, [](std::uint32_t word) { return std::isnan(asFloat(word)); });
    };
    return std::ranges::any_of(step.assignments, setsNan) || std::ranges::any_of(step.accesses, movesNan) ||
           std::ranges::any_of(step.fetches, fetchesNan);
}

} // namespace

const BufferFacts* ReplayedLaunch::bufferHolding(std::uint64_t address) const {
    const auto after = std::ranges::upper_bound(facts.buffers, address, {}, &BufferFacts::address);
    const BufferFacts* const before = after != facts.buffers.begin() ? &*std::prev(after) : nullptr;
    return before != nullptr && address - before->address < before->bytes ? before : nullptr;
}

ThreadRun::ThreadRun(std::shared_ptr<const ReplayedLaunch> launch, const Extent& position,
                     question::Steps::Answer answer, const std::filesystem::path& logFile, const std::stop_token& stop)
    : launch_(std::move(launch)), position_(position), facts_(std::move(answer)), log_(logFile),
      order_(launch_->probes.size()) {
    for (StepReader reader(log_, probes(), order_); reader.advance(); ++stepCount_) {
        const ThreadState& state = reader.state();
        if (stepCount_ % stepsBetweenKept_ == 0) {
            if (stop.stop_requested()) throw Cancelled();
            keep(state);
        }
        addToPath(state);
        if (!firstNan_ && holdsNan(state, probes())) firstNan_ = stepCount_;
    }
}

void ThreadRun::keep(const ThreadState& state) {
    constexpr std::size_t mostKept = 512;
    if (kept_.size() == mostKept) {
        keepEverySecond(kept_);
        stepsBetweenKept_ *= 2;
    }
    kept_.push_back(state);
}

void ThreadRun::addToPath(const ThreadState& state) {
    constexpr std::size_t mostKept = 4096;
    for (const StepFetch& fetch : state.step.fetches) {
        if (fetchCount_++ % fetchesBetweenKept_ != 0) continue;
        if (path_.size() == mostKept) {
            keepEverySecond(path_);
            fetchesBetweenKept_ *= 2;
        }
        path_.push_back({state.step.number, fetch});
    }
}

StepReader ThreadRun::readerAt(std::uint64_t step) const {
    StepReader reader(log_, probes(), order_, kept_.at(step / stepsBetweenKept_));
    while (reader.state().step.number < step && reader.advance()) {
    }
    return reader;
}

std::optional<std::uint64_t> ThreadRun::findFrom(std::uint64_t first, const Test& test) const {
    if (first >= stepCount_) return std::nullopt;
    StepReader reader = readerAt(first);
    do {
        if (test(reader.state())) return reader.state().step.number;
    } while (reader.advance());
    return std::nullopt;
}

std::optional<std::uint64_t> ThreadRun::findBefore(std::uint64_t end, const Test& test) const {
    std::optional<std::uint64_t> found;
    for (end = std::min(end, stepCount_); end != 0 && !found;) {
        const std::uint64_t first = (end - 1) / stepsBetweenKept_ * stepsBetweenKept_;
        StepReader reader = readerAt(first);
        do {
            if (test(reader.state())) found = reader.state().step.number;
        } while (reader.state().step.number + 1 < end && reader.advance());
        end = first;
    }
    return found;
}

std::uint64_t ThreadRun::passesOf(const ThreadState& state, std::uint32_t probe) const {
    const std::optional<std::size_t> number = order_.find(probe);
    return number && *number < state.lastValues.size() ? state.lastValues[*number].count : 0;
}

Buffer ThreadRun::sharedMemory(const ThreadState& state, std::size_t array) const {
    if (!state.sharedAt.contains(array)) return {};
    const std::size_t bytes = facts_.shared.at(array).bytes;
    std::vector<std::uint64_t> words(step_log::wordsFor(bytes));
    log_.read(state.sharedAt.at(array), words);
    const std::span all = std::as_bytes(std::span(words)).first(bytes);
    return Buffer(Bytes(all.begin(), all.end()));
}

std::vector<const LocalVariable*> variablesIn(const ThreadRun& run, const ThreadState& state, std::size_t frame) {
    const SourceScope* const scope = run.probes()[state.frames[frame].probe].scope;
    std::vector<const LocalVariable*> shown;
    for (const LocalVariable& local : state.frames[frame].variables) {
        const bool isJustSet = frame + 1 == state.frames.size() &&
                               std::ranges::count(state.step.assignments, local.variable, &Assignment::variable) > 0;
        if (local.value().hasValue() && (isJustSet || (scope != nullptr && scope->liesIn(local.variable->scope))))
            shown.push_back(&local);
    }
    return shown;
}

std::optional<VariableNumber> numberCalled(const ThreadRun& run, const ThreadState& state, std::string_view path) {
    std::optional<VariableNumber> found;
    for (const LocalVariable* local : variablesIn(run, state, state.frames.size() - 1)) {
        if (!path.starts_with(local->variable->name)) continue;
        forEachScalar(local->value(), [&](const Value& number) {
            if (number.name == path && number.hasValue()) found = {local->variable, number};
        });
    }
    return found;
}

} // namespace texelscope
