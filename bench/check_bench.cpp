#include "comparison.hpp"
#include "program/check.hpp"
#include "programs/harness/clock.h"
#include "support/support.hpp"
#include "timed_programs.hpp"

#include <benchmark/benchmark.h>
#include <cmath>
#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

namespace texelscope::test {
namespace {

constexpr int side = 1024;

std::string rotationSource() { return (sourceRoot() / "bench/programs/rotation.cu").string(); }

void timeCommand(benchmark::State& state, const std::vector<std::string>& command) {
    // The first run fills the caches, the precompiled header among them.
    execute(command);
    for ([[maybe_unused]] auto iteration : state) {
        if (const Finished done = execute(command); done.exitCode != 0) state.SkipWithError(done.output);
    }
}

void checkSourceToFindings(benchmark::State& state) {
    timeCommand(state, {builtProgram("texelscope").string(), "check", rotationSource(), "--", "64"});
}

/// One slip, whose patch changes values, so that its whole proof runs.
void checkFixOneSlip(benchmark::State& state) {
    const TemporaryFolder folder;
    std::string source = readFile(rotationSource(), mostSourceBytes);
    const std::string_view right = "tex2D<float>";
    writeFileAtomically(folder.path() / "slip.cu", source.replace(source.find(right), right.size(), "tex2D<int>"));
    timeCommand(state, {builtProgram("texelscope").string(), "fix", (folder.path() / "slip.cu").string(), "-o",
                        (folder.path() / "fixed.cu").string(), "--", std::to_string(state.range(0))});
}

void checkBaselineNvccCompiles(benchmark::State& state) {
    const TemporaryFolder folder;
    if (nvcc().empty()) state.SkipWithMessage("needs nvcc");
    else
        timeCommand(state,
                    {nvcc().string(), "-arch=sm_90", rotationSource(), "-o", (folder.path() / "rotation").string()});
}

/// The program times its own launch, which includes the trace's sample and its copy of the texture.
double tracedRotationSeconds(std::int64_t copies) {
    return std::stod(outputUnderCheck(rotationSource(), {std::to_string(side), std::to_string(copies)}));
}

void checkTracedRotation(benchmark::State& state) {
    measureEach(state, [&] { state.SetIterationTime(tracedRotationSeconds(state.range(0))); });
}

/// As the window asks for it, with every fetch and the memory after each launch.
CheckOptions watchedRotation() {
    return {.build = {.files = {rotationSource()}}, .arguments = {"64"}, .input = "", .request = {.wantsDetail = true}};
}

void checkBaselineFirstRun(benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        if (!checkProgram(watchedRotation()).run) state.SkipWithError("it did not compile");
    }
}

void checkLiveDescriptor(benchmark::State& state) {
    CheckOptions options = watchedRotation();
    options.inScratchLayer = true;
    const CompiledProgram program(options);
    options.request.overrides = {
        {.addresses = program.run(options).trace.textures.at(0).when.place.addresses, .filterMode = FilterMode::Point}};
    for ([[maybe_unused]] auto iteration : state) {
        if (program.run(options).trace.textures.at(0).setup.texture.filterMode != FilterMode::Point)
            state.SkipWithError("the filter did not change");
    }
}

float bilinear(const std::vector<float>& texels, float x, float y) {
    const float left = std::floor(x - 0.5F);
    const float top = std::floor(y - 0.5F);
    const auto texel = [&](float column, float row) {
        const auto clamped = [](float index) {
            return static_cast<std::size_t>(std::clamp(static_cast<int>(index), 0, side - 1));
        };
        return texels[clamped(row) * side + clamped(column)];
    };
    const auto blend = [](float first, float second, float share) { return first + share * (second - first); };
    const float across = x - 0.5F - left;
    return blend(blend(texel(left, top), texel(left + 1, top), across),
                 blend(texel(left, top + 1), texel(left + 1, top + 1), across), y - 0.5F - top);
}

class PlainRotation {
public:
    PlainRotation() {
        for (std::size_t i = 0; i < texels_.size(); ++i) texels_[i] = static_cast<float>(i % 251);
    }

    void run() {
        constexpr float middle = side / 2.0F;
        const float cosine = std::cos(0.5F);
        const float sine = std::sin(0.5F);
        tbb::parallel_for(std::size_t{0}, std::size_t{side}, [&](std::size_t y) {
            for (std::size_t x = 0; x < side; ++x) {
                const float u = static_cast<float>(x) + 0.5F - middle;
                const float v = static_cast<float>(y) + 0.5F - middle;
                out_[y * side + x] = bilinear(texels_, u * cosine - v * sine + middle, v * cosine + u * sine + middle);
            }
        });
        benchmark::DoNotOptimize(out_.data());
    }

private:
    std::vector<float> texels_ = std::vector<float>(std::size_t{side} * side);
    std::vector<float> out_ = texels_;
};

void checkBaselinePlainRotation(benchmark::State& state) {
    PlainRotation rotation;
    for ([[maybe_unused]] auto iteration : state) rotation.run();
}

Comparison tracedBesidePlainRotation() {
    constexpr int rounds = 7;
    PlainRotation plain;
    return {.checkedSeconds = medianSeconds(rounds, [](int) { return tracedRotationSeconds(1); }),
            .baselineSeconds = medianSeconds(rounds, [&](int) { return secondsOf([&] { plain.run(); }); })};
}

void tableTracedRotation(benchmark::State& state) {
    measureEach(state, [&] { show(state, tracedBesidePlainRotation(), "plain"); });
}

BENCHMARK(checkSourceToFindings)->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkFixOneSlip)->Arg(64)->Arg(side)->Iterations(3)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkBaselineNvccCompiles)->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkTracedRotation)->Arg(1)->Arg(10)->Iterations(7)->UseManualTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkBaselineFirstRun)->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkLiveDescriptor)->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkBaselinePlainRotation)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(tableTracedRotation)->Name("table/tracedRotation")->Apply(asOneMeasurement);

} // namespace
} // namespace texelscope::test
