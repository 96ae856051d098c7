#include "engine/own_kernel_model.hpp"

#include "base/error.hpp"
#include "codegen/own_kernel.hpp"
#include "model/model.hpp"
#include "model/surface_run.hpp"
#include "model/texture_memory.hpp"
#include "program/check.hpp"
#include "scenario/fetches/launch.hpp"
#include "scenario/surface/surface_functions.hpp"
#include "scenario/tables/fetch_type.hpp"

namespace texelscope {

namespace {

constexpr std::string_view kernelFile = "kernel.cu";
constexpr double kernelSeconds = 8;

void append(std::string& text, std::span<const std::byte> bytes) {
    text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

std::string jobInput(const Scenario& scenario, const Coordinates& coordinates, const Launch& launch,
                     const Buffer& texels) {
    const auto arguments = argumentsOf(scenario.fetch.function);
    OwnKernelJob job{coordinates.shape(), launch.grid, launch.block, {}, texels.size(), coordinates.layout()};
    std::vector<std::uint32_t> words;
    for (std::size_t k = 0; k < arguments.size(); ++k) {
        job.counts[k] = coordinates.axis(k).size();
        for (const double value : coordinates.axis(k)) words.push_back(argumentWord(arguments[k], value));
    }
    std::string input;
    append(input, std::as_bytes(std::span(&job, 1)));
    append(input, std::as_bytes(std::span(words)));
    append(input, texels.view());
    return input;
}

/// Over texels that have no padding and no offset.
TextureSetup packedSetup(const Scenario& scenario) {
    TextureSetup setup{scenario.data.size, givenChannel(scenario), scenario.resource, scenario.texture};
    setup.resource.pitchInBytes.reset();
    setup.resource.offsetInBytes = 0;
    if (isArray(scenario.resource)) return setup;
    const Extent held = heldSize(scenario);
    setup.size = {held[0], scenario.resource.type == ResourceType::Linear ? 0 : held[1], 0};
    return setup;
}

Compilation compilationOf(const CheckResult& result) {
    Compilation compilation{.succeeded = result.run.has_value()};
    for (const Finding& finding : result.run ? std::span<const Finding>() : result.findings) {
        const SourceLine line = finding.place.line();
        compilation.log += line.file == kernelFile ? fmt::format("{}({}): {}\n", line.file, line.line, finding.message)
                                                   : finding.message + "\n";
        if (line.file == kernelFile) compilation.messages.push_back({line.line, true, finding.message});
    }
    return compilation;
}

std::string failureOf(const CheckResult& result) {
    if (result.run->stopped != StopReason::None)
        return fmt::format("your kernel was stopped, since it ran for over {} s on the model or passed another limit",
                           kernelSeconds);
    if (result.run->process.exitCode == 0) return "";
    const auto fault =
        std::ranges::find_if(result.findings, [](const Finding& f) { return f.isFault() && (f.stopsWork || !f.site); });
    if (fault == result.findings.end()) return "your kernel fails: " + result.run->errors;
    return fmt::format("your kernel fails at line {}: {}", fault->place.line().line, fault->message);
}

void setSamples(Outcome& outcome, const std::string& bytes) {
    std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    outcome.statistics = {texelCount(outcome.shape), std::vector<ComponentStatistics>(outcome.components)};
    for (std::size_t i = 0; i < words.size(); ++i)
        outcome.statistics.components[i % outcome.components].add(wordValue(outcome.kind, words[i]));
    outcome.words = Shared<std::uint32_t>(std::move(words));
}

} // namespace

std::vector<OwnFetch> OwnFetches::of(std::size_t sample) const {
    const Extent position{sample % shape[0], sample / shape[0] % shape[1], sample / shape[0] / shape[1]};
    std::vector<OwnFetch> fetches;
    for (const SiteFetches& site : sites) {
        if (!site.isComplete()) return {};
        const ThreadNumber thread = threadNumberAt(site.launch(), position);
        if (positionOf(site.launch(), thread) != position) continue;
        const auto [first, count] = site.ofThread(thread);
        for (std::size_t i = first; i < first + count; ++i) fetches.push_back({&site, site[i]});
    }
    std::ranges::sort(fetches, {}, [](const OwnFetch& fetch) { return fetch.seen.order; });
    return fetches;
}

OwnKernelRun OwnKernelModel::run(const Scenario& scenario, const DeviceProfile& device, bool wantsFetches) {
    const TemporaryFolder folder;
    const std::string samplesFile = (folder.path() / "samples").string();
    CheckOptions options{
        .build = {.files = {"/own-kernel.cu"}, .edited = {{"/own-kernel.cu", ownKernelHostProgram(scenario)}}},
        .arguments = {samplesFile}};
    if (const std::string& text = options.build.edited.begin()->second; !program_ || text != text_) {
        program_ = std::make_shared<const CompiledProgram>(options);
        text_ = text;
    }

    const Coordinates coordinates(scenario);
    const Launch launch = withoutIdleBlocks(launchFor(scenario.kernel, coordinates.shape()), coordinates.shape());
    const SetupPrediction setup = predictCalls(scenario, planFor(scenario, device), device);
    const bool hasTexture = setup.hasTexture;
    const Buffer texels = !hasTexture               ? Buffer()
                          : writesSurface(scenario) ? afterSurfaceWrites(scenario).memory
                                                    : storedMemory(scenario);
    options.input = jobInput(scenario, coordinates, launch, texels);
    options.request = {wantsFetches, {}, hasTexture ? std::optional(packedSetup(scenario)) : std::nullopt};
    options.limits.seconds = kernelSeconds;
    const CheckResult result = program_->run(options);

    OwnKernelRun run{compilationOf(result)};
    if (result.run) run.failure = failureOf(result);
    if (!result.run || !run.failure.empty()) return run;
    run.outcome = {.calls = setup.calls,
                   .shape = coordinates.shape(),
                   .kind = kindOf(scenario.fetch.type),
                   .components = componentsOf(scenario.fetch.type)};
    Call launched = launchCall(scenario.fetch, launchFor(scenario.kernel, coordinates.shape()));
    if (!launchIsValid(launch)) launched.status = device.invalidLaunchStatus;
    run.outcome.calls.push_back(launched);
    setSamples(run.outcome, readFile(samplesFile, texelCount(coordinates.shape()) * sizeof(Words)));
    OwnFetches fetches{.shape = coordinates.shape()};
    for (std::size_t site = 0; wantsFetches && site < result.trace.sites.size(); ++site)
        fetches.sites.emplace_back(result.trace, result.detail, site, std::nullopt);
    run.fetches = std::make_shared<const OwnFetches>(std::move(fetches));
    return run;
}

} // namespace texelscope
