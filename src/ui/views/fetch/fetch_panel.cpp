#include "ui/views/fetch/fetch_panel.hpp"

#include "base/text.hpp"
#include "model/block_trace.hpp"
#include "model/model.hpp"
#include "model/texture_memory.hpp"
#include "ui/views/fetch/block_steps.hpp"
#include "ui/views/fetch/fetch_steps.hpp"
#include "ui/views/fetch/step_lines.hpp"
#include "ui/views/fetch/surface_steps.hpp"
#include "ui/views/own_fetch_search.hpp"
#include "ui/views/view_support.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

void drawOwnFetches(const Scene& scene, const Focus& focus, std::size_t component) {
    const Evaluation& run = scene.samples().evaluation();
    const auto* answer = run.ownFetches && focus.sample ? scene.ownFetches.ask(run, *focus.sample) : nullptr;
    if (answer == nullptr || !answer->value || answer->value->empty()) {
        caption(!focus.sample ? "Pick a sample to see the fetches that your function made for it."
                : answer == nullptr && run.ownFetches ? "Following its fetches on the model..."
                : answer != nullptr && answer->value  ? "It made no fetch here, or more fetches than are recorded."
                                                      : "Its fetches come from the model, which could not run it.");
        return;
    }
    const std::vector<OwnFetch>& fetches = *answer->value;
    std::size_t& chosen = scene.view.ownFetch;
    chosen = std::min(chosen, fetches.size() - 1);
    stepHeading(fetches.size() == 1 ? "Its fetch, on the model"
                                    : fmt::format("Its {} fetches, on the model", fetches.size()));
    const std::string label = fmt::format("fetch {} of {}", chosen + 1, fetches.size());
    if (fetches.size() > 1) ImGui::Dummy({0, 0});
    scrubber("fetch.own", chosen, fetches.size(), label, em(12));
    const auto& [site, fetch] = fetches[chosen];
    stepLine("own.line", fmt::format("Line {}: {}", site->site().when.place.line().line,
                                     describeFetch(site->scenario().fetch, fetch.point)));
    component = std::min(component, componentsOf(site->site().type) - 1);
    if (!readsSurface(site->scenario()))
        drawTextureSteps(site->scenario(), site->sampler().get(), site->sampler()->footprint(fetch.point), component);
    stepLine("own.value", "It gave " + formatWord(kindOf(site->site().type), fetch.value[component]));
}

} // namespace

void FetchPanel::anticipate(const EvaluationPtr& run) {
    if (fetched_.latest() && run->gpu) fetched_.prepare({run, fetched_.latest()->key.points}, &Refetch::words);
}

FetchPanel::Measured FetchPanel::measure(const SampleImage& samples, const Focus& focus, std::size_t component) {
    const Evaluation& run = samples.evaluation();
    if (run.backend != Backend::Cuda) {
        fetched_.forget();
        return {};
    }
    // After interop, fetching again is cheaper than waiting for OpenGL to read the sample back.
    if (focus.sample && (!run.outcome.words.empty() || !canFetchAgain(run)))
        return {samples.sample(*focus.sample)[component]};
    if (!run.gpu) return {};
    const Refetch wanted{samples.evaluationPtr(), Shared<Point>({focus.point})};
    const auto* answer = fetched_.ask(wanted, &Refetch::words);
    if (answer == nullptr || answer->key != wanted) return {.missing = "..."};
    return answer->value ? Measured{(*answer->value)[component]} : Measured{.missing = answer->error};
}

void FetchPanel::drawValues(const SampleImage& samples, const Focus& focus, const FetchTrace& trace,
                            std::size_t component) {
    const Evaluation& run = samples.evaluation();
    const auto wordLine = [&](std::string_view origin, std::uint32_t word) {
        return fmt::format("{:<6}{:<13} {:08x}", origin, formatWord(run.outcome.kind, word), word);
    };
    if (trace.footprint.tapCount > 0 && trace.footprint.probes.empty() && run.sampler->filters() &&
        !info(run.scenario().fetch.function).gathers && component < run.sampler->format().channels) {
        const std::string kept = fmt::format("{:.7g}", wordValue(run.outcome.kind, trace.result[component]));
        if (kept != fmt::format("{:.7g}", run.sampler->exactTaps(trace.footprint)[component]))
            stepLine("rounded", "rounded to " + kept);
    }
    stepHeading(run.scenario().kernel.square ? "Result, squared by the kernel" : "Result");
    const std::uint32_t modelled = afterKernel(run.scenario(), trace.result[component]);
    const auto [measured, missing] = measure(samples, focus, component);
    if (measured) stepLine("gpu", wordLine("GPU", *measured));
    else if (!missing.empty()) stepLine("gpu", "GPU   " + missing, palette().dim);
    if (!run.scenario().kernel.source.empty()) {
        if (run.backend == Backend::Model && focus.sample)
            stepLine("model", wordLine("Model", samples.sample(*focus.sample)[component]));
        return;
    }
    const bool disagrees =
        measured && trace.footprint.probes.empty() && !sameWord(run.outcome.kind, modelled, *measured);
    stepLine("model", wordLine("Model", modelled), disagrees ? palette().error : palette().text);
    if (trace.footprint.tapCount == 0) return;
    const double exact =
        run.scenario().kernel.square ? trace.exact[component] * trace.exact[component] : trace.exact[component];
    stepLine("exact", fmt::format("Exact {:.10g}", exact), palette().dim);
    const double error = wordValue(run.outcome.kind, modelled) - exact;
    if (run.sampler->filters() && error != 0) stepLine("error", fmt::format("Error {:+.3g}", error), palette().dim);
}

void FetchPanel::draw(const Scene& scene) {
    ImGui::AlignTextToFramePadding();
    heading("This fetch");
    const std::optional<Focus> focus = scene.focus();
    if (!focus || scene.hidden) return;
    const SampleImage& samples = scene.samples();
    const Evaluation& run = samples.evaluation();
    const Scenario& scenario = run.scenario();

    const int solo = scene.view.display.solo;
    std::size_t component =
        std::min(solo >= 0 ? static_cast<std::size_t>(solo) : component_, run.outcome.components - 1);
    const std::size_t shown = component;
    chooseComponent(run.outcome.components, component);
    if (component != shown) component_ = component;
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.1F));
    const bool own = !scenario.kernel.source.empty();
    drawCall((own ? "your sample(), in place of " : "") + describeFetch(scenario.fetch, focus->point));
    const FetchTrace trace = run.sampler && !own ? run.sampler->trace(focus->point) : FetchTrace();
    if (own) drawOwnFetches(scene, *focus, component);
    else if (readsSurface(scenario)) drawSteps(surfaceReadSteps(run, focus->point));
    else drawTextureSteps(scenario, run.sampler.get(), trace.footprint, component);
    drawSteps(surfaceWriteSteps(run, trace.footprint, component));
    drawValues(samples, *focus, trace, component);
    if (trace.footprint.tapCount > 0 && storageOf(scenario).family == KindFamily::Blocks) {
        if (blocksOf_.lock() != run.sampler) blocks_ = storedMemory(scenario);
        blocksOf_ = run.sampler;
        drawBlocks(*run.sampler, traceBlocks(*run.sampler, trace.footprint, blocks_),
                   channelOfComponent(scenario.fetch, component));
    } else if (blocksOf_.expired()) {
        blocks_ = {};
    }
    ImGui::PopStyleVar();
    ImGui::Dummy({0, em(0.2F)});
    caption(scene.view.pinnedSample || scene.view.probe
                ? "Pinned. Escape lets go; Alt and the arrows move a pinned sample."
                : "Hover or click a sample, or drag over the source.");
}

} // namespace texelscope
