#include "engine/comparison.hpp"

#include "model/model.hpp"
#include "scenario/edits/edits.hpp"

#include <oneapi/tbb/parallel_for.h>

namespace texelscope {

namespace {

Evaluation exactCounterpart(Evaluation evaluation) {
    Outcome& outcome = evaluation.outcome;
    if (!evaluation.sampler)
        return {.error = evaluation.error.empty() ? "there is no texture to interpolate" : evaluation.error};
    std::vector<std::uint32_t> words(outcome.words.size());
    tbb::parallel_for(std::size_t{0}, evaluation.coordinates->size(), [&](std::size_t i) {
        const std::array<double, 4> exact = evaluation.sampler->exact(evaluation.coordinates->at(i));
        for (std::size_t c = 0; c < outcome.components; ++c) {
            words[i * outcome.components + c] =
                asWord(static_cast<float>(evaluation.scenario().kernel.square ? exact[c] * exact[c] : exact[c]));
        }
    });
    outcome.kind = ChannelKind::Float;
    outcome.statistics = measure(words, outcome.kind, outcome.components);
    outcome.words = Shared<std::uint32_t>(std::move(words));
    return evaluation;
}

void measureDifference(ComparisonResult& result) {
    if (result.variants.size() != 2) return;
    const Outcome& a = result.variants[0].evaluation.outcome;
    const Outcome& b = result.variants[1].evaluation.outcome;
    if (a.words.empty() || a.shape != b.shape || a.words.size() != b.words.size()) return;
    // A channel that is 0 throughout in both, such as a photograph's padding, would only thin the errors out.
    std::vector<std::size_t> channels;
    for (std::size_t c = 0; c < a.components; ++c) {
        const auto isBlank = [&](const Outcome& o) {
            return c < o.statistics.components.size() && o.statistics.components[c].zeros == o.statistics.samples;
        };
        if (c == 0 || !isBlank(a) || !isBlank(b)) channels.push_back(c);
    }
    const auto wordAt = [&](std::size_t i) {
        return i / channels.size() * a.components + channels[i % channels.size()];
    };
    result.difference = studyErrors(a.words.size() / a.components * channels.size(), [&](std::size_t i) {
        return std::pair(wordValue(a.kind, a.words[wordAt(i)]), wordValue(b.kind, b.words[wordAt(i)]));
    });
    result.difference->worst = wordAt(result.difference->worst);
}

} // namespace

Scenario withTellingCoordinates(Scenario scenario) {
    // Primes, and an offset that is no multiple of 1/256 of any of their steps.
    constexpr std::array<Extent, 3> counts{{{4093, 1, 1}, {509, 503, 1}, {251, 241, 13}}};
    constexpr double offset = 0.381966;
    const auto arguments = argumentsOf(scenario.fetch.function);
    const auto axes = static_cast<std::size_t>(
        std::ranges::count_if(arguments, [](const Argument& a) { return a.isSpatial() || a.role == Role::Direction; }));
    if (axes == 0) return scenario;
    scenario.fetch = {scenario.fetch.function, scenario.fetch.type, scenario.fetch.component};
    scenario.kernel.block = scenario.kernel.grid = std::nullopt;
    FullGrid grid = fullGrid(scenario);
    const Extent size = textureLevels(scenario)[0].size;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (arguments[k].isSpatial()) {
            grid.from[k] = 0;
            grid.to[k] = readsNormalized(scenario) ? 1 : static_cast<double>(size[k]);
        }
        constexpr std::size_t mostOfOthers = 3;
        grid.count[k] = k < axes ? counts[axes - 1][k] : std::min(grid.count[k], mostOfOthers);
        if (!arguments[k].isInteger()) grid.offset[k] = offset;
    }
    scenario.fetch.grid = {grid.from, grid.to, grid.count, grid.offset};
    return scenario;
}

ComparisonResult runComparison(Engine& engine, Comparison comparison, Request request, const Scenario& pinned) {
    request.inspect = true;
    request.keepOnGpu = request.diagnose = false;
    ComparisonResult result;
    const auto add = [&](std::string_view label, auto edit) {
        Request variant = request;
        edit(variant);
        result.variants.push_back({std::string(label), engine.evaluate(variant)});
    };
    switch (comparison) {
    case Comparison::None: break;
    case Comparison::Pinned:
        add("A (pinned)", [&](Request& r) {
            r.codeAllowed = r.codeAllowed && pinned.kernel.source == r.scenario.kernel.source;
            r.scenario = pinned;
        });
        add("B (editing)", [](Request&) {});
        break;
    case Comparison::GpuAndModel:
        add("GPU", [](Request& r) { r.backend = BackendChoice::Cuda; });
        if (result.variants[0].evaluation.sparedCard) result.variants[0].label = "CPU model (the GPU might fault)";
        add("CPU model", [](Request& r) { r.backend = BackendChoice::Cpu; });
        break;
    case Comparison::HardwareAndExact:
        add("Hardware (GPU)", [](Request&) {});
        if (result.variants[0].evaluation.backend == Backend::Model) result.variants[0].label = "Hardware (modelled)";
        result.variants.push_back({"Exact", exactCounterpart(result.variants[0].evaluation)});
        break;
    case Comparison::AddressModes:
        // Wrap and mirror would both show as clamp otherwise.
        request.scenario = withNormalization(request.scenario, true);
        for (const AddressMode mode :
             {AddressMode::Wrap, AddressMode::Clamp, AddressMode::Mirror, AddressMode::Border}) {
            const bool oneRow = geometryOf(request.scenario) == Geometry::Array1D;
            add(keyOf(mode),
                [&](Request& r) { r.scenario.texture.addressMode = {mode, oneRow ? AddressMode::Clamp : mode, mode}; });
        }
        break;
    case Comparison::Filters:
        for (const FilterMode mode : {FilterMode::Point, FilterMode::Linear})
            add(keyOf(mode), [&](Request& r) { r.scenario.texture.filterMode = mode; });
        break;
    }
    measureDifference(result);
    return result;
}

} // namespace texelscope
