#include "bare_sweep.hpp"
#include "base/text.hpp"
#include "codegen/program.hpp"
#include "gpu/interop.hpp"
#include "gpu/upload.hpp"
#include "support/support.hpp"
#include "ui/shell/studio.hpp"

#include <benchmark/benchmark.h>
#include <glad/glad.h>

namespace texelscope::test {
namespace {

bool skipsWithoutGpu(benchmark::State& state, bool needsDisplay = true) {
    if (!gpuInfo().usable) state.SkipWithMessage("needs a GPU");
    else if (needsDisplay && std::getenv("DISPLAY") == nullptr) state.SkipWithMessage("needs a display");
    return state.skipped();
}

Scenario bilinearFloat4(const benchmark::State& state) {
    return parse(fmt::format("data = {{channels = 4, size = [{0}, {0}], pattern = 'noise'}}\ntexture = "
                             "{{normalizedCoords = true, filterMode = 'linear'}}\n"
                             "fetch.grid = {{from = -0.05, to = 1.05, count = {0}}}",
                             state.range(0)));
}

Scenario nextEdit(Scenario scenario) {
    AddressMode& mode = scenario.texture.addressMode[0];
    mode = mode == AddressMode::Wrap ? AddressMode::Mirror : AddressMode::Wrap;
    return scenario;
}

/// Leaves the first round, which uploads and registers, out of the time.
template <class Round> void afterWarmingUp(benchmark::State& state, Round round) {
    round();
    for ([[maybe_unused]] auto unused : state) round();
}

/// The baseline: a new texture object, map, sweep, unmap and finish.
void bareInterop(benchmark::State& state) {
    if (skipsWithoutGpu(state)) return;
    const GlWindow context({64, 64}, true);
    Scenario scenario = bilinearFloat4(state);
    const UploadedData data(scenario, planFor(scenario, gpuInfo().profile));
    const auto side = static_cast<GLsizei>(state.range(0));
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, side, side, 0, GL_RGBA, GL_FLOAT, nullptr);
    GlTarget target(texture, 0);
    afterWarmingUp(state, [&] {
        scenario = nextEdit(scenario);
        const cudaTextureDesc description = textureDesc(scenario.texture);
        TextureObject object;
        require(cudaCreateTextureObject(object.out(), &*data.resource(), &description, nullptr),
                "creating the texture");
        target.whileMapped(false, [&](const kernels::Target& mapped) {
            launchBareSweep(object.get(), mapped.surface, static_cast<unsigned>(side));
            return cudaGetLastError();
        });
        cudaDeviceSynchronize();
        glFinish();
    });
}

void editToTexture(benchmark::State& state, bool interop) {
    if (skipsWithoutGpu(state)) return;
    const GlWindow context({64, 64}, true);
    const auto backend = makeGpuBackend();
    Scenario scenario = bilinearFloat4(state);
    TexelImage image;
    afterWarmingUp(state, [&] {
        scenario = nextEdit(scenario);
        const auto run = backend->prepare(scenario, interop ? Tally::WhileWriting : Tally::AtOnce);
        if (interop) image.receive(*run);
        else image.upload(sampleFormat(run->outcome()), std::as_bytes(run->withSamples().words.view()));
        cudaDeviceSynchronize();
        glFinish();
    });
}

/// From the start of the frame that makes the edit, until OpenGL has finished one with its picture and findings.
void timeFrames(benchmark::State& state, const Scenario& first, Scenario (*edit)(Scenario)) {
    if (skipsWithoutGpu(state)) return;
    Studio studio({.scenario = first, .backend = BackendChoice::Cuda, .size = {1500, 900}, .offscreen = true});
    Workspace& workspace = studio.workspace();
    studio.settle();
    afterWarmingUp(state, [&] {
        workspace.scenarioDocument.apply(edit(workspace.scenario()));
        studio.frame();
        while (workspace.runs.ofDocument()->scenario() != workspace.scenario()) {
            if (studio.window().waitForEvents(1)) studio.frame();
        }
    });
    if (!workspace.dialogue.status.empty()) state.SkipWithError(workspace.dialogue.status);
    if (workspace.runs.path() != DisplayPath::Interop) state.SkipWithError("interop was refused");
}

void editToFrame(benchmark::State& state) { timeFrames(state, bilinearFloat4(state), nextEdit); }

/// A tilted plane opens in the 3D view.
void editToFrameIn3D(benchmark::State& state) {
    const Scenario volume = parse(
        "data = {size = [256, 256, 256], pattern = 'rings'}\ntexture = {filterMode = 'linear', addressMode = 'clamp'}\n"
        "fetch.grid = {from = [0, 0, 128], to = [256, 256, 128], count = [1024, 1024, 1]}\nfetch.transform.tilt = [20, "
        "10]");
    timeFrames(state, volume, [](Scenario scenario) {
        scenario.fetch.transform.tilt[0] = 45 - scenario.fetch.transform.tilt[0];
        return scenario;
    });
}

void editCompileRun(benchmark::State& state) {
    if (skipsWithoutGpu(state, false)) return;
    const TemporaryFolder folder;
    const std::string source = (folder.path() / "a.cu").string();
    for ([[maybe_unused]] auto round : state) {
        exportProgram(loadPreset("texel-centres"), source);
        const bool built =
            !nvcc().empty() && execute({nvcc().string(), "-arch=native", source, "-o", source + ".out"}).exitCode == 0;
        if (!built || execute({source + ".out"}).exitCode != 0) state.SkipWithError("nvcc failed");
    }
}

/// The time that the program itself measures for 100,000 launches with one texture.
void launches(benchmark::State& state, bool captured) {
    if (skipsWithoutGpu(state, false)) return;
    for ([[maybe_unused]] auto round : state) {
        const TemporaryFolder folder;
        std::vector<std::string> command{builtProgram("capture_subject").string(), "launches"};
        if (captured)
            command.insert(command.begin(),
                           {builtProgram("texelscope").string(), "capture", "-o", folder.path().string(), "--"});
        const auto seconds = parseNumber(split(execute(command).output, ' ')[0]);
        if (seconds) state.SetIterationTime(*seconds);
        else state.SkipWithError("the program printed no time");
    }
}

void atBothSizes(benchmark::Benchmark* benchmark) {
    benchmark->Arg(1024)->Arg(4096)->UseRealTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK(bareInterop)->Apply(atBothSizes);
BENCHMARK_CAPTURE(editToTexture, interop, true)->Apply(atBothSizes);
BENCHMARK_CAPTURE(editToTexture, copy, false)->Apply(atBothSizes);
BENCHMARK(editToFrame)->Apply(atBothSizes);
BENCHMARK(editToFrameIn3D)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(editCompileRun)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(launches, plain, false)->Iterations(3)->UseManualTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(launches, captured, true)->Iterations(3)->UseManualTime()->Unit(benchmark::kMillisecond);

} // namespace
} // namespace texelscope::test
