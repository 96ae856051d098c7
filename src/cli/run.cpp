#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "formats/data/sample_export.hpp"

namespace texelscope {

namespace {

Findings runFile(Engine& engine, const std::string& file, const RunOptions& options) {
    const Input loaded = readInput(file);
    if (!options.samplesFile.empty()) protectInput(loaded, options.samplesFile);
    const Evaluation evaluation = engine.evaluate({loaded.file.scenario, options.backend, options.allowCode});
    if (!evaluation.error.empty()) refuse("{}: {}", file, evaluation.error);
    if (!options.samplesFile.empty()) {
        if (evaluation.lab) refuse("--samples is for texture scenarios; a lab's values are in --json");
        const Scenario& scenario = evaluation.scenario();
        if (options.samplesFile != standardStream) saveSamples(scenario, evaluation.outcome, options.samplesFile);
        else
            writeOutput(standardStream,
                        samplesAsCsv(scenario.fetch.function, Coordinates(scenario), evaluation.outcome));
    }
    if (options.json) printJson(evaluationJson(file, evaluation, loaded.lines));
    else fmt::print(reportStream(options.samplesFile), "{}", evaluationText(file, evaluation, loaded.lines));
    return evaluation.findings;
}

} // namespace

int runCommand(const RunOptions& options) {
    if (!options.samplesFile.empty() && options.files.size() > 1)
        refuse("--samples takes the samples of one file, and {} were given", options.files.size());
    if (options.json && options.samplesFile == standardStream)
        refuse("--json and --samples - cannot share standard output");
    if (std::ranges::count(options.files, standardStream) > 1) refuse("standard input can be read only once");
    Engine engine(executablePath());
    int worst = exitClean;
    std::string hint;
    for (const std::string& file : options.files) {
        try {
            const Findings findings = runFile(engine, file, options);
            worst = std::max(worst, hasErrors(findings) ? exitFaults : exitClean);
            if (hint.empty()) hint = explainHint(outline(findings));
        } catch (const UserError& error) {
            worst = exitUnusable;
            if (options.json) printJson({{"file", file}, {"error", error.what()}});
            else fmt::print(stderr, "texelscope: {}\n", error.what());
        }
    }
    if (!options.json) fmt::print(reportStream(options.samplesFile), "{}", hint);
    return worst;
}

} // namespace texelscope
