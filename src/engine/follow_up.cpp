#include "engine/follow_up.hpp"

#include "model/model.hpp"
#include "scenario/edits/edits.hpp"
#include "scenario/plan/hazard.hpp"

namespace texelscope {

Outcome completeOutcome(const Evaluation& evaluation) {
    return evaluation.outcome.words.empty() ? evaluation.gpu->withSamples() : evaluation.outcome;
}

std::vector<std::uint32_t> fetchAgain(const Evaluation& evaluation, std::span<const Point> points) {
    if (evaluation.gpu) return evaluation.gpu->fetchAt(points);
    std::vector<std::uint32_t> words;
    for (const Point& point : points) {
        const Words fetched = evaluation.sampler ? evaluation.sampler->fetch(point) : Words();
        for (std::size_t c = 0; c < evaluation.outcome.components; ++c)
            words.push_back(afterKernel(evaluation.scenario(), fetched[c]));
    }
    return words;
}

bool canFetchAgain(const Evaluation& evaluation) {
    const Kernel& kernel = evaluation.scenario().kernel;
    const bool ranInChild = evaluation.backend == Backend::Cuda && !evaluation.gpu;
    return !ranInChild && kernel.source.empty() && !kernel.block && !kernel.grid;
}

std::vector<Timing> timeLayeredAndVolume(const Scenario& scenario) {
    std::vector<Timing> timings;
    std::optional<Outcome> first;
    for (const bool layered : {true, false}) {
        const Scenario variant = withLayers(scenario, layered);
        if (!gpuHazard(variant).empty()) return {};
        const auto run = makeGpuBackend()->prepare(variant);
        const Outcome outcome = run->withSamples();
        if (outcome.firstFailure() != nullptr) return {};
        if (!first) first = outcome;
        timings.push_back({layered ? "layered" : "3D", run->kernelMilliseconds(), outcome.words == first->words});
    }
    return timings;
}

} // namespace texelscope
