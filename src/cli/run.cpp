#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "formats/sample_export.hpp"

namespace texelscope {

namespace {

int runFile(Engine& engine, const std::string& file, const RunOptions& options) {
    const LoadedScenario loaded = loadArgument(file);
    const Evaluation evaluation = engine.evaluate({loaded.scenario, options.backend, options.allowCode});
    if (!evaluation.error.empty()) refuse("{}: {}", file, evaluation.error);
    if (!options.samplesFile.empty()) {
        if (evaluation.lab) refuse("--samples is for texture scenarios; a lab's values are in --json");
        saveSamples(evaluation.scenario(), evaluation.outcome, options.samplesFile);
    }
    if (options.json) printJson(evaluationJson(file, evaluation, loaded.lines));
    else fmt::print("{}", evaluationText(file, evaluation, loaded.lines));
    return hasErrors(evaluation.findings) ? exitFaults : exitClean;
}

} // namespace

int runCommand(const RunOptions& options) {
    if (!options.samplesFile.empty() && options.files.size() > 1)
        refuse("--samples takes the samples of one file, and {} were given", options.files.size());
    Engine engine(executablePath());
    int worst = exitClean;
    for (const std::string& file : options.files) {
        try {
            worst = std::max(worst, runFile(engine, file, options));
        } catch (const UserError& error) {
            worst = exitUnusable;
            if (options.json) printJson({{"file", file}, {"error", error.what()}});
            else fmt::print(stderr, "texelscope: {}\n", error.what());
        }
    }
    return worst;
}

} // namespace texelscope
