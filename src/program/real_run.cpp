#include "program/real_run.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "program/compiler_input.hpp"

#include <cmath>
#include <unistd.h>

namespace texelscope {

namespace fs = std::filesystem;

namespace {

bool mayFault(const Finding& finding) {
    return finding.isFault() && (has(finding.id, Trait::MayFaultCard) || (finding.threads && finding.stopsWork));
}

/// Whether two lines are the same but for numbers that agree to about a float's precision.
bool differsInLastDigits(const std::string& a, const std::string& b) {
    constexpr double tolerance = 1e-4;
    const char* left = a.c_str();
    const char* right = b.c_str();
    while (*left != 0 && *right != 0) {
        char* leftEnd = nullptr;
        char* rightEnd = nullptr;
        const double x = std::strtod(left, &leftEnd);
        const double y = std::strtod(right, &rightEnd);
        const bool areFractions =
            leftEnd != left && rightEnd != right && std::find<const char*>(left, leftEnd, '.') != leftEnd;
        if (areFractions && std::abs(x - y) <= tolerance * std::max(std::abs(x), std::abs(y))) {
            left = leftEnd;
            right = rightEnd;
        } else if (*left++ != *right++) {
            return false;
        }
    }
    return *left == *right;
}

RunEnd buildWithNvcc(const CheckOptions& options, int architecture, const fs::path& program) {
    std::vector<std::string> command = languageFlags(options.build);
    command.insert(command.begin(),
                   {findNvcc().string(), fmt::format("-arch=sm_{}", architecture), "-w", "-o", program.string()});
    const CompilerInput input = prepareInput(options.build, program.parent_path());
    command.insert(command.end(), input.flags.begin(), input.flags.end());
    for (const std::string& file : options.build.files) {
        if (isSourceFile(file)) command.push_back(input.files.at(file));
    }
    return runSupervised(command, {.ownGroup = true}, options.limits);
}

} // namespace

std::string riskToCard(const CheckResult& modelled) {
    for (const Findings* findings : {&modelled.findings, &modelled.allowed}) {
        if (const auto fault = std::ranges::find_if(*findings, mayFault); fault != findings->end())
            return fmt::format("the model found {} at line {}", keyOf(fault->id), fault->place.line().line);
    }
    return "";
}

fs::path findNvcc() {
    if (const char* named = std::getenv("CUDACXX"); named != nullptr && ::access(named, X_OK) == 0) return named;
    const char* path = std::getenv("PATH");
    const std::string folders = fmt::format("{}:/usr/local/cuda/bin", path != nullptr ? path : "");
    for (const std::string_view folder : split(folders, ':')) {
        if (const fs::path nvcc = fs::path(folder) / "nvcc"; !folder.empty() && ::access(nvcc.c_str(), X_OK) == 0)
            return nvcc;
    }
    refuse("running on the GPU needs nvcc, which is not on PATH or in /usr/local/cuda. Set CUDACXX to it");
}

RealRun compareRuns(const RunEnd& modelled, RunEnd real) {
    using enum RealRun::Verdict;
    if (real.stopped != StopReason::None)
        return {Differs, "The run on the GPU was stopped before its end.", std::move(real)};
    RealRun run{Same, "The GPU printed the same as the model, and ended the same way.", std::move(real)};
    const std::vector<std::string_view> wanted = split(modelled.output, '\n');
    const std::vector<std::string_view> got = split(run.end->output, '\n');
    for (std::size_t i = 0; i < std::max(wanted.size(), got.size()) && run.verdict != Differs; ++i) {
        const std::string fromModel(i < wanted.size() ? wanted[i] : "(nothing)");
        const std::string fromGpu(i < got.size() ? got[i] : "(nothing)");
        if (fromModel == fromGpu) continue;
        const bool isClose = differsInLastDigits(fromModel, fromGpu);
        if (isClose && run.verdict == LastDigits) continue;
        constexpr std::size_t longest = 160;
        run.verdict = isClose ? LastDigits : Differs;
        run.summary = fmt::format("The GPU's output differs{}, first in line {}.\n  model: {}\n  GPU:   {}",
                                  isClose ? " only in the last digits of numbers" : "", i + 1,
                                  printable(fromModel.substr(0, longest)), printable(fromGpu.substr(0, longest)));
    }
    if (run.verdict != Differs && run.end->process.exitCode != modelled.process.exitCode)
        return {Differs,
                fmt::format("The program exited with {} on the GPU, and with {} on the model.",
                            run.end->process.exitCode, modelled.process.exitCode),
                run.end};
    return run;
}

RealRun runOnGpu(const CheckOptions& options, const CheckResult& modelled, int architecture, bool takesRisk) {
    if (const std::string risk = riskToCard(modelled); !risk.empty() && !takesRisk)
        return {.summary = fmt::format("It was not sent to the GPU, because {}.", risk)};
    const TemporaryFolder folder;
    const fs::path program = folder.path() / fs::path(options.build.files[0]).stem();
    if (const RunEnd built = buildWithNvcc(options, architecture, program); built.process.exitCode != 0) {
        constexpr std::size_t longest = 2000;
        return {.summary = fmt::format("nvcc did not build it:\n{}", trimmed(built.errors.substr(0, longest)))};
    }
    RunEnd real = runAsAsked(program, options, folder.path());
    if (modelled.run) return compareRuns(*modelled.run, std::move(real));
    return {RealRun::Verdict::Differs, "It ran on the GPU, though the model could not build it.", std::move(real)};
}

} // namespace texelscope
