// The debugger's answers, each beside the time of the launch that it is about.
#include "comparison.hpp"
#include "debug/step_text.hpp"
#include "debug/stepping.hpp"
#include "debug/value_picture.hpp"
#include "programs/harness/clock.h"
#include "support/support.hpp"

#include <malloc.h>

namespace texelscope::test {
namespace {

constexpr int rounds = 5;

/// A program that prints its launch's seconds, and whose last buffer has a float for each thread.
class TimedLaunch {
public:
    TimedLaunch(std::string_view name, std::vector<std::string> arguments)
        : options_{.build = {.files = {(sourceRoot() / "bench/programs" / name).string()}},
                   .arguments = std::move(arguments),
                   .input = ""} {
        const CompiledProgram plain(options_);
        launchSeconds = medianSeconds(rounds, [&](int) { return std::stod(plain.run(options_).run.value().output); });
        options_.request.wantsDetail = true;
        options_.debugging = Debugging::Names;
        options_.inScratchLayer = true;
        const CompiledProgram watched(options_);
        runSeconds = medianSeconds(rounds, [&](int) {
            return secondsOf([&] { first_ = std::make_shared<const CheckResult>(watched.run(options_)); });
        });
        options_.debugging = Debugging::Probes;
        probed_ = std::make_shared<const ProbedProgram>(options_);
    }

    [[nodiscard]] Debugger newDebugger() const { return {options_, first_, probed_}; }

    /// What a click on a pixel does. Each round has another.
    std::shared_ptr<const ThreadRun> click(Debugger& debugger, int round) const {
        const BufferFacts& picture = first_->detail.buffers.back();
        const std::size_t cell = picture.bytes / sizeof(float) * static_cast<std::size_t>(round + 1) / (rounds + 2);
        const BufferPart part{picture.id, cell * sizeof(float), sizeof(float)};
        std::shared_ptr<const ThreadRun> run = debugger.thread(1, debugger.writersIn(1, part).writes.at(0).thread);
        benchmark::DoNotOptimize(run->stateAt(openingStep(*run, opening::AtWrite{part})));
        return run;
    }

    double launchSeconds = 0;
    double runSeconds = 0; ///< of the whole program, in the window

private:
    CheckOptions options_;
    std::shared_ptr<const CheckResult> first_;
    std::shared_ptr<const ProbedProgram> probed_;
};

/// Of the variable that the thread sets last.
double pictureSeconds(Debugger& debugger, const ThreadRun& run) {
    const auto setsOne = [](const ThreadState& state) { return !state.step.assignments.empty(); };
    const ThreadState state = run.stateAt(run.findBefore(run.stepCount(), setsOne).value());
    const VariablePick pick = pickAt(run, state, 0, *state.step.assignments[0].variable, valuesSetIn(state).at(0));
    return secondsOf([&] {
        benchmark::DoNotOptimize(pictureOf(debugger.variable(1, pick, std::nullopt), *pick.type, 1,
                                           threadSidesOf(run.launch().facts.launch)));
    });
}

void debugPixel(benchmark::State& state, const char* name, const std::vector<std::string>& arguments) {
    measureEach(state, [&] {
        const TimedLaunch program(name, arguments);
        const double first = medianSeconds(rounds, [&](int round) {
            Debugger fresh = program.newDebugger();
            return secondsOf([&] { program.click(fresh, round); });
        });
        Debugger debugger = program.newDebugger();
        const std::shared_ptr<const ThreadRun> run = program.click(debugger, rounds);
        const double later =
            medianSeconds(rounds, [&](int round) { return secondsOf([&] { program.click(debugger, round); }); });
        state.SetIterationTime(later);
        state.counters["launch_ms"] = 1000 * program.launchSeconds;
        state.counters["click/launch"] = later / program.launchSeconds;
        state.counters["firstClick/run"] = first / program.runSeconds;
        state.counters["picture/launch"] =
            medianSeconds(rounds, [&](int) { return pictureSeconds(debugger, *run); }) / program.launchSeconds;
    });
}

void debugLongThread(benchmark::State& state) {
    measureEach(state, [&] {
        const TimedLaunch program("ray_sums.cu", {"1", "2500000"});
        Debugger debugger = program.newDebugger();
        const auto heapMebibytes = [] {
            const struct mallinfo heap = ::mallinfo(); // NOLINT(concurrency-mt-unsafe): it takes the heap's locks
            return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
        };
        const double before = heapMebibytes();
        std::shared_ptr<const ThreadRun> run;
        state.SetIterationTime(secondsOf([&] { run = debugger.thread(1, {0, 0, 0}); }));
        state.counters["steps"] = static_cast<double>(run->stepCount());
        state.counters["heap_MiB"] = heapMebibytes() - before;
        state.counters["jump_ms"] = 1000 * medianSeconds(rounds, [&](int round) {
                                        const std::uint64_t step =
                                            run->stepCount() / (rounds + 2) * static_cast<std::uint64_t>(round + 1);
                                        return secondsOf([&] { benchmark::DoNotOptimize(run->stateAt(step)); });
                                    });
    });
}

BENCHMARK_CAPTURE(debugPixel, raySums, "ray_sums.cu", {"512", "400"})->Apply(asOneMeasurement);
BENCHMARK_CAPTURE(debugPixel, rotation2048, "rotation.cu", {"2048"})->Apply(asOneMeasurement);
BENCHMARK_CAPTURE(debugPixel, rotation256, "rotation.cu", {"256"})->Apply(asOneMeasurement);
BENCHMARK(debugLongThread)->Apply(asOneMeasurement);

} // namespace
} // namespace texelscope::test
