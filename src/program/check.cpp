#include "program/check.hpp"

#include "base/error.hpp"
#include "base/file_descriptor.hpp"
#include "program/places.hpp"
#include "program/related_lines.hpp"
#include "program/scratch_run.hpp"
#include "trace/diagnosis.hpp"
#include "trace/trace_file.hpp"

#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <oneapi/tbb/info.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

std::string whyStopped(StopReason reason, const RunLimits& limits) {
    switch (reason) {
    case StopReason::Time:
        return fmt::format("the program was stopped here after {} s. If this is no endless loop, give it less work or "
                           "raise --max-seconds: the model is far slower than a GPU",
                           limits.seconds);
    case StopReason::Stall:
        return fmt::format("the program was stopped here, after {} s in which no launch or block began. If this is no "
                           "endless loop, raise --max-stall",
                           limits.stallSeconds);
    case StopReason::Memory:
        return fmt::format(
            "the program was stopped here, when it held over {} MiB of memory. If that is expected, raise --max-memory",
            limits.memoryMebibytes);
    case StopReason::Output:
        return fmt::format(
            "the program was stopped once it had printed {} MiB. If that is expected, raise --max-output",
            limits.outputMebibytes);
    default: return "the program was interrupted here";
    }
}

/// Adds the end of the run, where the runtime did not or could not say why it came.
void explainEnd(Trace& trace, const RunEnd& end, const CheckOptions& options, bool hasTrace) {
    const Place nowhere = placeAt({options.build.files[0], 0});
    const std::uint64_t last = std::numeric_limits<std::uint64_t>::max();
    if (const auto stop = std::ranges::find(trace.findings, "", &ProgramFinding::message);
        stop != trace.findings.end()) {
        stop->message = whyStopped(end.stopped, options.limits);
    } else if (end.stopped != StopReason::None) {
        trace.findings.push_back({.id = FindingId::LimitReached,
                                  .place = nowhere,
                                  .message = whyStopped(end.stopped, options.limits),
                                  .step = last});
    } else if (!hasTrace) {
        const std::string how = end.process.signal != 0 ? fmt::format("by signal {} ({})", end.process.signal,
                                                                      ::strsignal(end.process.signal))
                                                        : fmt::format("with exit code {}", end.process.exitCode);
        trace.findings.push_back({.id = FindingId::ProgramCrashed,
                                  .place = nowhere,
                                  .message = fmt::format("the program ended {} before its trace could be saved", how),
                                  .step = last});
    }
}

RunEnd runProgram(const fs::path& program, const fs::path& folder, const CheckOptions& options,
                  const CheckObserver& observer) {
    saveRequest(options.request, folder);
    const std::size_t threads =
        options.threads != 0 ? options.threads : static_cast<std::size_t>(tbb::info::default_concurrency());
    const std::vector environment{fmt::format("{}={}", run_protocol::folderVariable, folder.string()),
                                  fmt::format("{}={}", run_protocol::memoryVariable, options.limits.memoryMebibytes),
                                  fmt::format("{}={}", run_protocol::threadsVariable, threads)};
    run_protocol::Progress before;
    const auto onWait = [&](double seconds) {
        run_protocol::Progress progress;
        std::ifstream(folder / run_protocol::progressFileName, std::ios::binary)
            .read(reinterpret_cast<char*>(&progress), sizeof progress);
        progress.kernel.back() = 0;
        if (observer.onProgress) observer.onProgress(seconds, progress);
        return std::exchange(before, progress) != progress;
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
    : build_(buildProgram(options.build, options.limits, folder_.path())) {}

CheckResult CompiledProgram::record(const CheckOptions& options, const CheckObserver& observer) const {
    CheckResult result{.sources = build_.sources};
    if (build_.program.empty()) return result;

    const TemporaryFolder folder;
    result.run = runProgram(build_.program, folder.path(), options, observer);
    const bool hasTrace = fs::exists(folder.path() / traceFileName);
    if (!fs::exists(folder.path() / run_protocol::progressFileName) && result.run->stopped == StopReason::None)
        refuse("the program was built, but could not start: {}", result.run->errors);
    if (hasTrace) result.trace = loadTrace(folder.path());
    if (hasTrace) result.detail = loadDetail(folder.path());
    result.trace.folder = fs::current_path().string();
    resolvePlaces(result.trace, result.detail, build_.program, result.sources);
    const std::vector<std::size_t> joined = joinSitesByLine(result.trace);
    for (FetchPass& pass : result.detail.passes) pass.site = joined.at(pass.site);
    explainEnd(result.trace, *result.run, options, hasTrace);
    return result;
}

CheckResult CompiledProgram::run(const CheckOptions& options, const CheckObserver& observer) const {
    CheckResult result = record(options, observer);
    if (!result.run) {
        result.findings = build_.errors;
        return result;
    }
    std::ranges::move(noteArchitectureTests(result.sources), std::back_inserter(result.trace.findings));
    std::ranges::copy(build_.notes, std::back_inserter(result.trace.findings));
    // With nvcc, the host would not have come to those lines.
    std::erase_if(result.trace.findings, [&](const ProgramFinding& finding) {
        return finding.id == FindingId::DevicePointerOnHost && result.run->process.signal == 0 &&
               isUnderArchitectureTest(result.sources, finding.place.line());
    });
    result.findings = diagnoseTrace(result.trace);
    for (ProgramFinding& finding : result.findings) {
        if (finding.place.lines.empty()) finding.place = placeAt({options.build.files[0], 0});
        addRelatedLines(result.sources, finding);
        // The kernel turns the bits back itself, with a function such as __uint_as_float.
        if (finding.id == FindingId::DataTypeMismatch &&
            result.sources.textAt(finding.place.line()).find("_as_") != std::string_view::npos)
            finding.severity = Severity::Note;
    }
    return result;
}

} // namespace texelscope
