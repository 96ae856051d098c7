#include "engine/engine.hpp"

#include "base/limits.hpp"
#include "codegen/own_kernel.hpp"
#include "labs/labs.hpp"
#include "model/model.hpp"
#include "model/setup.hpp"
#include "model/simd/sweep.hpp"
#include "model/surface_run.hpp"
#include "model/texel_statistics.hpp"
#include "model/texture_memory.hpp"
#include "scenario/plan/hazard.hpp"

#include <oneapi/tbb/parallel_invoke.h>

namespace texelscope {

namespace {

/// A lab or the user's code may kill a context. On a card in exclusive mode, a context here would shut them out.
bool runsInChild(const Scenario& scenario) {
    return scenario.lab != Lab::Texture || !scenario.kernel.source.empty() || gpuPresence().exclusive;
}

void spareCardFromFaults(Evaluation& evaluation) {
    evaluation.whyModel = gpuHazard(evaluation.scenario());
    evaluation.sparedCard = !evaluation.whyModel.empty();
    if (evaluation.sparedCard) evaluation.backend = Backend::Model;
}

Agreement compareWithModel(const Evaluation& evaluation, const Coordinates& coordinates) {
    const Scenario& scenario = evaluation.scenario();
    Outcome predicted{.calls = predictCalls(scenario, planFor(scenario, evaluation.device), evaluation.device).calls};
    const Launch launch = launchFor(scenario.kernel, coordinates.shape());
    if (!launchIsValid(launch))
        predicted.calls.push_back({"cudaLaunchKernel", "", evaluation.device.invalidLaunchStatus});

    std::vector<Point> points;
    for (const std::size_t sample : coordinates.spread(coordinates.size() <= 4096 ? 4096 : 512))
        points.push_back(coordinates.at(sample));
    // The model claims no bits where anisotropy spreads a fetch.
    if (evaluation.sampler && spreadsFetches(scenario))
        std::erase_if(points, [&](const Point& point) { return !evaluation.sampler->footprint(point).probes.empty(); });
    const std::vector<std::uint32_t> measured = evaluation.gpu->fetchAt(points);
    const std::size_t components = evaluation.outcome.components;
    Agreement agreement{.compared = points.size(), .sameCalls = sameFailure(predicted, evaluation.outcome)};
    std::vector<Words> modelled(points.size());
    if (evaluation.sampler)
        forEachFetch(points.size(), [&](std::size_t i) { modelled[i] = evaluation.sampler->fetch(points[i]); });
    for (std::size_t i = 0; i < points.size(); ++i) {
        bool same = true;
        for (std::size_t c = 0; c < components; ++c)
            same = same && sameWord(evaluation.outcome.kind, afterKernel(scenario, modelled[i][c]),
                                    measured[i * components + c]);
        agreement.agreeing += same ? 1 : 0;
    }
    return agreement;
}

} // namespace

void prepareInspection(Evaluation& evaluation) {
    const Scenario& scenario = evaluation.scenario();
    evaluation.coordinates.emplace(scenario);
    const Plan plan = planFor(scenario, evaluation.device);
    if (std::max(plan.hostBytes, plan.readBytes) > limits::dataBytes) return;
    SourceTexels source{afterSurfaceWrites(scenario).memory, plan.storage.texel, plan.levels};
    source.statistics = measureTexels(source.memory, source.format, plan.levels.back().endTexel());
    if (writesSurface(scenario)) {
        source.beforeWrites = textureMemory(scenario);
        source.writesFault = writeFault(scenario) != SurfaceFault::None;
        const Statistics before = measureTexels(source.beforeWrites, source.format, source.statistics.samples);
        for (std::size_t c = 0; c < source.format.channels; ++c)
            source.statistics.components[c].merge(before.components[c]);
    }
    evaluation.source = std::move(source);
    if (predictCalls(scenario, plan, evaluation.device).hasTexture)
        evaluation.sampler = std::make_shared<const Sampler>(scenario);
}

Engine::Engine(const std::filesystem::path& program) : sandbox_(Sandbox::shared(program)) {}

void Engine::chooseBackend(Evaluation& evaluation) {
    if (evaluation.request.backend == BackendChoice::Cpu) return;
    const GpuInfo& info = runsInChild(evaluation.scenario()) ? sandbox_->gpuInfo() : gpuInfo();
    if (info.usable) {
        evaluation.backend = Backend::Cuda;
        evaluation.device = info.profile;
    } else if (evaluation.request.backend == BackendChoice::Cuda) {
        refuse("CUDA cannot be used: {}. The CPU model (--backend cpu) needs no GPU", info.whyNot);
    } else {
        evaluation.whyModel = info.whyNot;
    }
}

GpuBackend& Engine::gpu() {
    if (!gpu_) gpu_ = makeGpuBackend();
    return *gpu_;
}

void Engine::runOwnKernel(Evaluation& evaluation, const std::stop_token& unwanted) {
    if (!evaluation.request.codeAllowed)
        refuse("this scenario holds code of its own, which runs only once you agree; read it, then pass --allow-code");
    const Scenario& scenario = evaluation.scenario();
    const bool onGpu = evaluation.backend == Backend::Cuda;
    const auto requireCompiled = [&](const Compilation& compiled) {
        evaluation.compilation = compiled;
        if (!compiled.succeeded) refuse("your kernel does not compile:\n{}", compiled.log);
    };
    if (!onGpu) {
        OwnKernelRun run = ownKernels_.run(scenario, evaluation.device, unwanted);
        requireCompiled(run.compilation);
        if (!run.failure.empty()) throw UserError(run.failure);
        evaluation.outcome = std::move(run.outcome);
    } else {
        requireCompiled(compileWithNvrtc(ownKernelProgram(scenario), sandbox_->gpuInfo().architecture));
        evaluation.outcome = sandbox_->runTexture(scenario, evaluation.compilation->image);
    }
    try {
        if (evaluation.request.inspect) evaluation.ownFetches = ownKernels_.fetchesOf(scenario, evaluation.device);
    } catch (const UserError&) {
        // The GPU's samples stand without a C++ compiler, and the panel says that their fetches are not known.
        evaluation.ownFetches = nullptr;
    }
}

void Engine::runTexture(Evaluation& evaluation, const std::stop_token& unwanted) {
    const Request& request = evaluation.request;
    const auto start = std::chrono::steady_clock::now();
    if (evaluation.backend == Backend::Cuda) spareCardFromFaults(evaluation);
    if (!request.scenario.kernel.source.empty()) {
        runOwnKernel(evaluation, unwanted);
    } else if (evaluation.backend == Backend::Model) {
        evaluation.outcome = runModel(request.scenario, evaluation.device);
    } else if (runsInChild(request.scenario)) {
        evaluation.outcome = sandbox_->runTexture(request.scenario, {});
    } else {
        evaluation.gpu = gpu().prepare(request.scenario, request.tally);
        evaluation.outcome = request.keepOnGpu ? evaluation.gpu->outcome() : evaluation.gpu->withSamples();
    }
    evaluation.milliseconds =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();

    if (request.inspect) prepareInspection(evaluation);
    if (request.diagnose) {
        tbb::parallel_invoke(
            [&] { evaluation.findings = diagnoseTexture(request.scenario, evaluation.device, &evaluation.outcome); },
            [&] {
                if (evaluation.gpu && evaluation.coordinates)
                    evaluation.agreement = compareWithModel(evaluation, *evaluation.coordinates);
            });
    }
}

void Engine::runLab(Evaluation& evaluation) {
    const Scenario& scenario = evaluation.scenario();
    LabResult result = modelLab(scenario, evaluation.device);
    if (evaluation.backend == Backend::Cuda && result.mayFault && !evaluation.request.faultsAllowed) {
        evaluation.backend = Backend::Model;
        evaluation.whyModel = "this lab would fault";
        evaluation.sparedCard = true;
    }
    if (const std::string broken = info(scenario.lab).brokenSource(scenario); !broken.empty()) {
        result.compilerLog = compileWithNvrtc(broken, 0).log;
    } else if (evaluation.backend == Backend::Cuda) {
        const LabResult modelled = std::exchange(result, sandbox_->runLab(scenario));
        const auto [agreeing, compared] = labAgreement(modelled, result);
        if (compared > 0) evaluation.agreement = Agreement{agreeing, compared};
    }
    evaluation.findings = diagnoseLab(scenario, evaluation.device, result);
    evaluation.lab = std::move(result);
}

Evaluation Engine::evaluate(const Request& request, const std::stop_token& unwanted) {
    Evaluation evaluation{request};
    try {
        chooseBackend(evaluation);
        if (request.scenario.lab == Lab::Texture) runTexture(evaluation, unwanted);
        else runLab(evaluation);
    } catch (const UserError& error) {
        evaluation.error = error.what();
    } catch (const std::bad_alloc&) {
        evaluation.error = "the computer ran out of memory; use less data or fewer samples";
    }
    return evaluation;
}

} // namespace texelscope
