#pragma once

#include <benchmark/benchmark.h>
#include <functional>
#include <map>
#include <string>

/// Shows a time under `check` beside that of something that checks nothing.
namespace texelscope::test {

struct Comparison {
    double checkedSeconds;
    double baselineSeconds;

    [[nodiscard]] double ratio() const { return checkedSeconds / baselineSeconds; }
};

/// From the outputs of two runs of one program. Throws if their checksums differ.
Comparison compareOutputs(const std::string& checked, const std::string& baseline);

/// The row's time is the one under `check`.
void show(benchmark::State& state, const Comparison& comparison, const std::string& baselineName);
/// The geometric mean and the worst of the ratios. The label names the worst, and the time is the total under `check`.
void showSummary(benchmark::State& state, const std::map<std::string, Comparison>& byName);

/// Calls `measure` in each iteration, and turns what it throws into the row's error or its reason for being skipped.
void measureEach(benchmark::State& state, const std::function<void()>& measure);
/// For programs that repeat and time their own work.
void asOneMeasurement(benchmark::Benchmark* row);

} // namespace texelscope::test
