#include "comparison.hpp"

#include "timed_programs.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>

namespace texelscope::test {

Comparison compareOutputs(const std::string& checked, const std::string& baseline) {
    const double found = numberAfter("checksum", checked);
    const double expected = numberAfter("checksum", baseline);
    if (!(std::abs(found - expected) <= numberAfter("tolerance", baseline)))
        throw std::runtime_error(fmt::format("the checksum is {} under check, and {} without", found, expected));
    return {.checkedSeconds = numberAfter("seconds", checked), .baselineSeconds = numberAfter("seconds", baseline)};
}

void show(benchmark::State& state, const Comparison& comparison, const std::string& baselineName) {
    state.SetIterationTime(comparison.checkedSeconds);
    state.counters[baselineName + "_ms"] = 1000 * comparison.baselineSeconds;
    state.counters["ratio"] = comparison.ratio();
}

void showSummary(benchmark::State& state, const std::map<std::string, Comparison>& byName) {
    double seconds = 0;
    double logarithms = 0;
    for (const auto& [name, comparison] : byName) {
        seconds += comparison.checkedSeconds;
        logarithms += std::log(comparison.ratio());
    }
    const auto worst = std::ranges::max_element(byName, {}, [](const auto& entry) { return entry.second.ratio(); });
    state.SetIterationTime(seconds);
    state.counters["geomean"] = std::exp(logarithms / static_cast<double>(byName.size()));
    state.counters["worst"] = worst->second.ratio();
    state.SetLabel(worst->first);
}

void measureEach(benchmark::State& state, const std::function<void()>& measure) {
    try {
        while (state.KeepRunning()) measure();
    } catch (const MissingTool& missing) {
        state.SkipWithMessage(missing.what());
    } catch (const std::exception& error) {
        state.SkipWithError(error.what());
    }
}

void asOneMeasurement(benchmark::Benchmark* row) { row->Iterations(1)->UseManualTime()->Unit(benchmark::kMillisecond); }

} // namespace texelscope::test
