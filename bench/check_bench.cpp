#include "comparison.hpp"
#include "engine/engine.hpp"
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

void timeCommand(
    benchmark::State& state, const std::vector<std::string>& command, const std::function<void()>& beforeEach = [] {}) {
    // The first run fills the caches, the precompiled header among them.
    beforeEach();
    execute(command);
    for ([[maybe_unused]] auto iteration : state) {
        beforeEach();
        if (const Finished done = execute(command); done.exitCode != 0) state.SkipWithError(done.output);
    }
}

/// Times a command on a source that has just been edited, so that no cache holds it.
void timeAfterEdit(benchmark::State& state, const TemporaryFolder& folder, const std::string& source,
                   const std::string& command, const std::vector<std::string>& arguments) {
    const std::filesystem::path file = folder.path() / "edited.cu";
    std::vector<std::string> words{builtProgram("texelscope").string(), command, file.string()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    int edits = 0;
    timeCommand(state, words, [&] {
        std::filesystem::remove_all(folder.path() / "fixed");
        writeFileAtomically(file, fmt::format("{}// {}\n", source, ++edits));
    });
}

std::string rotationText() { return readFile(rotationSource(), mostSourceBytes); }

/// Kernels, each with a function that launches it and one that works out the same on the host: 20 lines in all.
std::string kernelsAndReferences(std::int64_t first, std::int64_t count) {
    std::string text;
    for (std::int64_t number = first; number < first + count; ++number) {
        text += fmt::format(R"(__global__ void smooth{0}(const float* in, float* out, int n) {{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float sum = 0;
    for (int k = max(i - {0}, 0); k <= i; ++k) sum += in[k] * {0};
    out[i] = sum;
}}

void launch{0}(const float* in, float* out, int n) {{
    smooth{0}<<<(n + 63) / 64, 64>>>(in, out, n);
    cudaDeviceSynchronize();
}}

void reference{0}(const float* in, float* out, int n) {{
    for (int i = 0; i < n; ++i) {{
        out[i] = 0;
        for (int k = i > {0} ? i - {0} : 0; k <= i; ++k) out[i] += in[k] * {0};
    }}
}}

)",
                            number);
    }
    return text;
}

void checkSourceToFindings(benchmark::State& state) {
    timeAfterEdit(state, TemporaryFolder(), rotationText(), "check", {"--", "64"});
}

void checkUnchangedSource(benchmark::State& state) {
    timeCommand(state,
                {builtProgram("texelscope").string(), "check", rotationSource(), "--", std::to_string(state.range(0))});
}

void checkLongSource(benchmark::State& state) {
    const std::string source = rotationText() + kernelsAndReferences(0, state.range(0) / 20);
    timeAfterEdit(state, TemporaryFolder(), source, "check", {"--", "64"});
}

/// One slip, whose patch changes values, so that its whole proof runs. The other files have 200 lines each.
void checkFixOneSlip(benchmark::State& state) {
    const TemporaryFolder folder;
    std::vector<std::string> arguments;
    for (std::int64_t file = 1; file < state.range(1); ++file) {
        arguments.push_back((folder.path() / fmt::format("part{}.cu", file)).string());
        writeFileAtomically(arguments.back(), kernelsAndReferences(10 * file, 10));
    }
    arguments.insert(arguments.end(),
                     {"-o", (folder.path() / "fixed/").string(), "--", std::to_string(state.range(0))});
    std::string source = rotationText();
    const std::string_view right = "tex2D<float>";
    timeAfterEdit(state, folder, source.replace(source.find(right), right.size(), "tex2D<int>"), "fix", arguments);
}

/// An own kernel over 512 x 512 samples of each slice of a volume, after an edit to the descriptor.
void checkOwnKernel(benchmark::State& state) {
    Scenario scenario =
        edited("own-kernel", fmt::format("data.size = [64, 64, 64]\nfetch.function = 'tex3D'\n"
                                         "fetch.grid = {{from = [0, 0, 0], to = [64, 64, 64], count = [512, 512, {}]}}",
                                         state.range(0)));
    scenario.kernel.source = R"(__device__ float sample(cudaTextureObject_t tex, float x, float y, float z) {
        float sum = 0;
        for (int step = 0; step < 64; ++step) sum += tex3D<float>(tex, x, y, step + 0.5f);
        return sum;
    })";
    Engine engine(builtProgram("texelscope"));
    const auto run = [&] {
        scenario.texture.addressMode[0] =
            scenario.texture.addressMode[0] == AddressMode::Clamp ? AddressMode::Border : AddressMode::Clamp;
        const auto evaluation =
            engine.evaluate({.scenario = scenario, .backend = BackendChoice::Cpu, .codeAllowed = true});
        if (!evaluation.error.empty()) state.SkipWithError(evaluation.error);
    };
    run();
    for ([[maybe_unused]] auto iteration : state) run();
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
CheckOptions watchedRotation(const benchmark::State& state) {
    return {.build = {.files = {rotationSource()}},
            .arguments = {std::to_string(state.range(0))},
            .input = "",
            .request = {.wantsDetail = true},
            .debugging = Debugging::Names};
}

void checkInWindow(benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
        if (!checkProgram(watchedRotation(state)).run) state.SkipWithError("it did not compile");
    }
}

void checkLiveDescriptor(benchmark::State& state) {
    CheckOptions options = watchedRotation(state);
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
BENCHMARK(checkUnchangedSource)->Arg(64)->Arg(2048)->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkLongSource)->Arg(1000)->Arg(10000)->Iterations(3)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkFixOneSlip)
    ->ArgNames({"side", "files"})
    ->Args({64, 1})
    ->Args({side, 1})
    ->Args({64, 30})
    ->Iterations(3)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(checkOwnKernel)->Arg(1)->Arg(16)->Iterations(3)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkBaselineNvccCompiles)->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkTracedRotation)->Arg(1)->Arg(10)->Iterations(7)->UseManualTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkInWindow)->Arg(64)->Arg(2048)->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkLiveDescriptor)->Arg(64)->Arg(2048)->Iterations(7)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(checkBaselinePlainRotation)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(tableTracedRotation)->Name("table/tracedRotation")->Apply(asOneMeasurement);

} // namespace
} // namespace texelscope::test
