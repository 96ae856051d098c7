#include "program/check.hpp"

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "program/allowances.hpp"
#include "program/places.hpp"
#include "program/reinterpretation.hpp"
#include "program/related_lines.hpp"
#include "program/scratch_run.hpp"
#include "program/wording.hpp"
#include "trace/rules/diagnosis.hpp"
#include "trace/rules/observed.hpp"
#include "trace/trace_file.hpp"

#include <fcntl.h>
#include <fstream>
#include <oneapi/tbb/info.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

seen::Stopped stopFor(StopReason reason, const RunLimits& limits) {
    using enum seen::Stopped::Reason;
    switch (reason) {
    case StopReason::Time: return {Time, limits.seconds};
    case StopReason::Stall: return {Stall, limits.stallSeconds};
    case StopReason::Memory: return {Memory, static_cast<double>(limits.memoryMebibytes)};
    case StopReason::Output: return {Output, static_cast<double>(limits.outputMebibytes)};
    default: return {Interrupted};
    }
}

/// The emulator sees where a run is interrupted, but not why. It may also have had no time to say even that.
void observeEnd(Trace& trace, const RunEnd& end, const CheckOptions& options, bool hasTrace) {
    const Occasion last{placeAt({options.build.files[0], 0}), std::numeric_limits<std::uint64_t>::max()};
    for (Observation& observation : trace.observations) {
        auto* const stop = std::get_if<seen::Stopped>(&observation.fact);
        if (stop == nullptr || stop->reason != seen::Stopped::Reason::Interrupted) continue;
        *stop = stopFor(end.stopped, options.limits);
        return;
    }
    if (end.stopped != StopReason::None) trace.observations.push_back({stopFor(end.stopped, options.limits), last});
    else if (!hasTrace) trace.observations.push_back({seen::TraceLost{end.process.exitCode, end.process.signal}, last});
}

run_protocol::Progress progressIn(const fs::path& folder) {
    run_protocol::Progress progress;
    std::ifstream(folder / run_protocol::progressFileName, std::ios::binary)
        .read(reinterpret_cast<char*>(&progress), sizeof progress);
    progress.kernel.back() = 0;
    return progress;
}

RunEnd runProgram(const fs::path& program, const fs::path& folder, const CheckOptions& options,
                  const CheckObserver& observer) {
    saveRequest(options.request, folder);
    const std::size_t threads =
        options.threads != 0 ? options.threads : static_cast<std::size_t>(tbb::info::default_concurrency());
    const std::vector environment{fmt::format("{}={}", run_protocol::folderVariable, folder.string()),
                                  fmt::format("{}={}", run_protocol::memoryVariable, options.limits.memoryMebibytes),
                                  fmt::format("{}={}", run_protocol::threadsVariable, threads),
                                  // Or the program's memory would change whenever it moves to another core.
                                  std::string("GLIBC_TUNABLES=glibc.pthread.rseq=0")};
    run_protocol::Progress before;
    const auto onWait = [&](double seconds) {
        const run_protocol::Progress progress = progressIn(folder);
        if (observer.onProgress) observer.onProgress(seconds, progress);
        if (progress.isPaused && observer.onPause) observer.onPause(folder);
        if (std::exchange(before, progress) != progress) return RunPhase::MovedOn;
        return progress.blocks != 0 ? RunPhase::InSameBlock : RunPhase::StillOnHost;
    };
    return runAsAsked(program, options, folder, environment, {observer.onOutput, observer.onErrors, onWait});
}

} // namespace

RunEnd runAsAsked(const fs::path& program, const CheckOptions& options, const fs::path& runFolder,
                  std::vector<std::string> environment, const RunObserver& observer) {
    std::vector<std::string> command{program.string()};
    command.insert(command.end(), options.arguments.begin(), options.arguments.end());
    ProcessOptions process{.environment = std::move(environment), .folder = options.folder};
    FileDescriptor input;
    if (options.input) {
        const fs::path file = runFolder / "input";
        if (!(std::ofstream(file, std::ios::binary) << *options.input << std::flush))
            refuse("cannot write {}", file.string());
        input = FileDescriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
        process.inputDescriptor = input.number();
    }
    return options.inScratchLayer ? runInScratchLayer(command, runFolder, process, options.limits, observer)
                                  : runSupervised(command, process, options.limits, observer);
}

CompiledProgram::CompiledProgram(const CheckOptions& options)
    : build_(buildProgram(options.build, options.limits, folder_.path(), options.debugging)) {}

CheckResult CompiledProgram::record(const CheckOptions& options, const CheckObserver& observer) const {
    CheckResult result{.sources = build_.sources};
    if (build_.program.empty()) return result;

    const TemporaryFolder folder;
    result.run = runProgram(build_.program, folder.path(), options, observer);
    const bool hasTrace = fs::exists(folder.path() / traceFileName);
    if (!fs::exists(folder.path() / run_protocol::progressFileName) && result.run->stopped == StopReason::None)
        refuse("the program was built, but could not start: {}", result.run->errors);
    if (const auto error = static_cast<int>(progressIn(folder.path()).reserveError); error != 0)
        refuse("the program was built, but cannot reserve addresses for the device's memory: {}. Lift any `ulimit -v`, "
               "and do not set vm.overcommit_memory to 2",
               std::generic_category().message(error));
    if (hasTrace) {
        result.trace = loadTrace(folder.path());
        result.trace.observations = loadObservations(folder.path());
        result.detail = loadDetail(folder.path());
    }
    result.trace.folder = fs::current_path().string();
    CodeMap(build_.program, result.sources).resolve([&](const PlaceVisitor& visit) {
        forEachPlace(result.trace, visit);
        forEachPlace(result.detail, visit);
    });
    const std::vector<std::size_t> joined = joinSitesByLine(result.trace);
    for (FetchPass& pass : result.detail.passes) pass.site = joined.at(pass.site);
    for (TracedSite& site : result.trace.sites) site.isReinterpreted = isReinterpreted(result.sources, site);
    observeEnd(result.trace, *result.run, options, hasTrace);
    return result;
}

CheckResult CompiledProgram::run(const CheckOptions& options, const CheckObserver& observer) const {
    CheckResult result = record(options, observer);
    if (!result.run) {
        result.findings = build_.errors;
        return result;
    }
    result.trace.findings = judgeObservations(result.trace);
    std::ranges::copy(build_.notes, std::back_inserter(result.trace.findings));
    result.failingLine = lineThatSaysFailed(*result.run);
    const Allowances allowances(result.sources);
    std::ranges::copy(allowances.unknown(), std::back_inserter(result.trace.findings));
    result.findings = diagnoseTrace(result.trace, [&](const Finding& finding) {
        if (!allowances.allow(finding)) return false;
        const auto isSame = [&](const Finding& other) {
            return other.id == finding.id && other.place.line() == finding.place.line();
        };
        if (std::ranges::none_of(result.allowed, isSame)) result.allowed.push_back(finding);
        return true;
    });
    for (Finding& finding : result.findings) {
        if (finding.place.lines.empty()) finding.place = placeAt({options.build.files[0], 0});
        addRelatedLines(result.sources, finding);
    }
    return result;
}

} // namespace texelscope
