#include "engine/own_kernel_model.hpp"

#include "base/error.hpp"
#include "engine/own_fetches.hpp"
#include "engine/own_kernel_program.hpp"
#include "engine/own_kernel_traits.hpp"
#include "model/model.hpp"
#include "model/surface_run.hpp"
#include "scenario/plan/plan.hpp"
#include "scenario/tables/fetch_type.hpp"

namespace texelscope {

namespace {

constexpr std::string_view kernelFile = "kernel.cu";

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
    if (result.run->stopped == StopReason::Stall)
        return "your kernel was stopped, since one of its blocks does not end; look for an endless loop";
    if (result.run->stopped == StopReason::Time)
        return fmt::format("your kernel was stopped after {} s on the model; ask for fewer samples in fetch.grid.count",
                           OwnKernelProgram::mostSeconds);
    if (result.run->stopped != StopReason::None)
        return "your kernel was stopped, since it took too much memory, printed too much or was interrupted";
    if (result.run->process.exitCode == 0) return "";
    const auto fault =
        std::ranges::find_if(result.findings, [](const Finding& f) { return f.isFault() && (f.stopsWork || !f.site); });
    if (fault == result.findings.end()) return "your kernel fails: " + result.run->errors;
    return fmt::format("your kernel fails at line {}: {}", fault->place.line().line, fault->message);
}

/// `bytes` are repeated as often as the result has room for.
void setSamples(Outcome& outcome, const std::string& bytes) {
    std::vector<std::uint32_t> words(texelCount(outcome.shape) * outcome.components);
    const std::span room = std::as_writable_bytes(std::span(words));
    for (std::size_t first = 0; !bytes.empty() && first + bytes.size() <= room.size(); first += bytes.size())
        std::ranges::copy(std::as_bytes(std::span(bytes)), room.subspan(first).begin());
    outcome.statistics = {texelCount(outcome.shape), std::vector<ComponentStatistics>(outcome.components)};
    for (std::size_t i = 0; i < words.size(); ++i)
        outcome.statistics.components[i % outcome.components].add(wordValue(outcome.kind, words[i]));
    outcome.words = Shared<std::uint32_t>(std::move(words));
}

CheckResult runUnlessUnwanted(const CompiledProgram& program, CheckOptions options, const std::stop_token& unwanted) {
    // A short run is worth its picture, or a drag would show none.
    constexpr double shortSeconds = 0.5;
    std::stop_source giveUp;
    options.limits.stop = giveUp.get_token();
    const auto onProgress = [&](double seconds, const run_protocol::Progress& /*progress*/) {
        if (seconds > shortSeconds && unwanted.stop_requested()) giveUp.request_stop();
    };
    CheckResult result = program.run(options, {.onProgress = onProgress});
    if (giveUp.stop_requested()) throw Cancelled();
    return result;
}

} // namespace

const OwnKernelProgram& OwnKernelModel::prepare(const Scenario& scenario, const DeviceProfile& device) {
    program_ = std::make_shared<const OwnKernelProgram>(scenario, device, program_.get());
    return *program_;
}

std::shared_ptr<const OwnFetches> OwnKernelModel::fetchesOf(const Scenario& scenario, const DeviceProfile& device) {
    prepare(scenario, device);
    return std::make_shared<const OwnFetches>(program_);
}

OwnKernelRun OwnKernelModel::run(const Scenario& scenario, const DeviceProfile& device,
                                 const std::stop_token& unwanted) {
    const OwnKernelProgram& program = prepare(scenario, device);
    const Extent& shape = program.shape();
    const Extent& grid = program.launch().grid;
    const bool needsAll = slicesMayDiffer(scenario);
    const TemporaryFolder folder;
    const std::filesystem::path samplesFile = folder.path() / "samples";
    const BlockRange blocks{0, needsAll ? texelCount(grid) : grid[0] * grid[1]};
    const CheckResult result = runUnlessUnwanted(
        program.compiled(), program.optionsFor(blocks, needsAll ? shape[2] : 1, samplesFile), unwanted);

    OwnKernelRun run{compilationOf(result)};
    if (result.run) run.failure = failureOf(result);
    if (!result.run || !run.failure.empty()) return run;
    run.outcome = {.calls = predictCalls(scenario, planFor(scenario, device), device).calls,
                   .shape = shape,
                   .kind = kindOf(scenario.fetch.type),
                   .components = componentsOf(scenario.fetch.type)};
    Call launched = launchCall(scenario.fetch, launchFor(scenario.kernel, shape));
    if (!launchIsValid(program.launch())) launched.status = device.invalidLaunchStatus;
    run.outcome.calls.push_back(launched);
    setSamples(run.outcome, readFile(samplesFile, texelCount(shape) * sizeof(Words)));
    return run;
}

} // namespace texelscope
