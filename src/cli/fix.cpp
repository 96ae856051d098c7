#include "cli/commands.hpp"
#include "cli/fix_choices.hpp"
#include "cli/report.hpp"
#include "formats/scenarios/side_files.hpp"
#include "scenario/fields/fields.hpp"

namespace texelscope {
namespace {

void refuseIfItCannotRun(const std::string& file, Scenario scenario) {
    // Fixes never run the user's own code.
    scenario.kernel.source.clear();
    const std::string error = Engine(executablePath()).evaluate({scenario, BackendChoice::Cpu}).error;
    if (!error.empty()) refuse("{}: {}", file, error);
}

std::string writeFixed(const Scenario& fixed, const ScenarioFile& original, const std::filesystem::path& output) {
    if (output != standardStream) return saveScenario(fixed, output, &original).text;
    if (needsSideFile(fixed, fixed.data.values.size()))
        refuse("these values need a side file, so give -o a file's name");
    std::string text = scenarioText(fixed, output, &original);
    writeOutput(output, text);
    return text;
}

} // namespace

int fixCommand(const std::string& file, const std::filesystem::path& output, const std::vector<std::string>& choices) {
    std::vector<FixChoice> chosen;
    std::ranges::transform(choices, std::back_inserter(chosen), parseFixChoice);
    const ScenarioFile original = readInput(file).file;
    const Repair repaired = repairWithChoices(original.scenario, chosen, gpuInfo().profile);
    refuseIfItCannotRun(file, repaired.result);
    std::error_code ignored;
    if (std::filesystem::equivalent(output, original.path, ignored) && holdsOtherContent(output, original.text))
        refuse("{} was saved while its fixes were tried, so nothing was written. Run fix again", file);
    const std::string text = writeFixed(repaired.result, original, output);

    std::FILE* report = reportStream(output);
    for (const std::string& step : repaired.steps) fmt::print(report, "fixed: {}\n", step);
    for (const Difference& change : differences(original.scenario, repaired.result))
        fmt::print(report, "  {}: {} -> {}\n", change.key, change.before, change.after);
    if (repaired.steps.empty() && !hasFaults(repaired.remaining)) fmt::print(report, "nothing to fix\n");
    if (!repaired.remaining.empty())
        fmt::print(report, "{}",
                   FindingReport(output.string(), readScenario(text, output).lines).remainingText(repaired.remaining));
    return hasErrors(repaired.remaining) ? exitFaults : exitClean;
}

} // namespace texelscope
