#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/program_report.hpp"
#include "cli/report.hpp"
#include "cli/sarif_report.hpp"
#include "program/real_run.hpp"
#include "program/scratch_run.hpp"
#include "program/wording.hpp"
#include "trace/scenarios.hpp"
#include "trace/trace_file.hpp"

#include <csignal>
#include <unistd.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

/// Shows the program's output as it comes, and how far a long run is.
class Console {
public:
    explicit Console(bool quiet) : quiet_(quiet) {}

    CheckObserver observer() {
        CheckObserver observer;
        if (!quiet_) {
            observer.onOutput = [this](std::string_view text) { pass(text, stdout); };
            observer.onErrors = [this](std::string_view text) { pass(text, stderr); };
        }
        if (!quiet_ || onTerminal_)
            observer.onProgress = [this](double seconds, const run_protocol::Progress& progress) {
                show(seconds, progress);
            };
        return observer;
    }

    void finish() {
        clearProgress();
        if (midLine_) std::fputc('\n', stdout);
    }

private:
    void pass(std::string_view text, std::FILE* stream) {
        clearProgress();
        std::fwrite(text.data(), 1, text.size(), stream);
        std::fflush(stream);
        midLine_ = !text.ends_with('\n');
    }

    void clearProgress() {
        if (std::exchange(showsProgress_, false)) std::fputs("\r\033[K", stderr);
    }

    void show(double seconds, const run_protocol::Progress& progress) {
        if (seconds < nextShown_ || (midLine_ && onTerminal_)) return;
        nextShown_ = seconds + (onTerminal_ ? 0.25 : 10);
        std::string text = fmt::format("texelscope: {:.0f} s, ", seconds);
        if (progress.blocks == 0) text += fmt::format("in the host's code after launch {}", progress.launches);
        else
            text += fmt::format("launch {} ({:.24}), block {} of {}{}", progress.launches,
                                printable(progress.kernel.data()), progress.blocksStarted + 1, progress.blocks,
                                progress.hasFinding ? ", has a finding" : "");
        clearProgress();
        fmt::print(stderr, "{}{}", text, onTerminal_ ? "" : "\n");
        showsProgress_ = onTerminal_;
    }

    bool quiet_;
    bool onTerminal_ = ::isatty(STDERR_FILENO) != 0;
    bool midLine_ = false;
    bool showsProgress_ = false;
    double nextShown_ = onTerminal_ ? 2 : 10;
};

/// A saved scenario may have been edited since, so nothing in a used folder is replaced.
void requireUnusedFolder(const fs::path& folder) {
    if (folder == standardStream) refuse("check writes a folder, which cannot go to standard output");
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) refuse("cannot make {}: {}", folder.string(), error.message());
    if (::access(folder.c_str(), W_OK) != 0) refuse("cannot write into {}", folder.string());
    for (const auto& entry : fs::directory_iterator(folder)) {
        const fs::path name = entry.path().filename();
        if (name == traceFileName || name.extension() == ".toml" || name.extension() == ".bin")
            refuse("{} already holds {}, and a trace might overwrite such files; name another folder", folder.string(),
                   name.string());
    }
}

/// A forgotten name would make the first source the report.
void requireReportFile(const fs::path& file) {
    if (file.extension() != ".sarif" && file.extension() != ".json")
        refuse("--sarif {}: the report's name must end in .sarif or .json", file.string());
    const fs::path folder = fs::absolute(file).parent_path();
    if (::access(folder.c_str(), W_OK) != 0) refuse("cannot write into {}", folder.string());
}

/// The card's architecture, where the program is to run on it too.
std::optional<int> gpuToCompareWith(BackendChoice backend) {
    if (backend == BackendChoice::Cpu) return std::nullopt;
    try {
        // Asked of a child that then ends, so that the program has the card to itself.
        const GpuInfo gpu = Sandbox::shared(executablePath())->gpuInfo();
        if (!gpu.usable) refuse("CUDA cannot be used: {}. Without --backend cuda, check needs no GPU", gpu.whyNot);
        findNvcc();
        return gpu.architecture;
    } catch (const UserError&) {
        if (backend == BackendChoice::Cuda) throw;
        return std::nullopt;
    }
}

Json realRunJson(const RealRun& real) {
    constexpr std::array verdicts{"same", "last-digits", "differs", "not-run"};
    return {{"verdict", verdicts[static_cast<std::size_t>(real.verdict)]},
            {"message", real.summary},
            {"exit_code", real.end ? Json(real.end->process.exitCode) : Json()},
            {"output", real.end ? Json(real.end->output) : Json()}};
}

} // namespace

int checkCommand(const CheckCommand& options) {
    if (!options.folder.empty()) requireUnusedFolder(options.folder);
    if (!options.sarifFile.empty()) requireReportFile(options.sarifFile);
    Console console(options.json);
    const std::optional<int> architecture = gpuToCompareWith(options.backend);
    CheckOptions check = options.check;
    const CompiledProgram program(check);
    if (architecture) check.input = inputToReplay(program.sources());
    // The GPU must read the same files as the model, so the run that changes them is the GPU's.
    CheckOptions modelled = check;
    modelled.inScratchLayer = architecture && whyNoScratchLayer().empty();
    // Ctrl+C ends the program, and its findings so far are still shown.
    const auto previous = std::signal(SIGINT, SIG_IGN);
    const CheckResult result = program.run(modelled, console.observer());
    std::signal(SIGINT, previous);
    console.finish();
    std::optional<RealRun> real;
    if (architecture) real = runOnGpu(check, result, *architecture, options.allowsFaults);
    const bool owesFiles = real && !real->end && result.run && result.run->stopped != StopReason::Interrupted;
    if (owesFiles && !result.run->files.empty()) static_cast<void>(program.record(check));
    const bool saves = !options.folder.empty() && result.run;
    const std::vector<fs::path> scenarios =
        saves ? saveWithScenarios(result.trace, options.folder) : std::vector<fs::path>();
    if (options.json) {
        Json json = checkJson(result, scenarios);
        json["gpu"] = real ? realRunJson(*real) : Json();
        printJson(json);
    } else {
        fmt::print("{}", checkText(result, options.allNotes));
        const auto count = static_cast<std::size_t>(
            std::ranges::count_if(scenarios, [](const fs::path& file) { return !file.empty(); }));
        if (saves) fmt::print("Saved the trace and {} in {}\n", counted(count, "scenario"), options.folder.string());
        const bool wasSpared = real && !options.allowsFaults && !riskToCard(result).empty();
        if (real)
            fmt::print("\n{}{}\n", printableLines(real->summary), wasSpared ? " --allow-faults sends it anyway." : "");
    }
    if (!options.sarifFile.empty())
        writeFileAtomically(options.sarifFile,
                            checkSarif(result).dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    const Severity mildest = options.failsOnWarning ? Severity::Warning : Severity::Error;
    const bool fails =
        std::ranges::any_of(result.findings, [&](const Finding& finding) { return finding.severity <= mildest; });
    return fails || (options.failsOnFailure && !describeFailure(result).empty()) ? exitFaults : exitClean;
}

} // namespace texelscope
