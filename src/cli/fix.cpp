#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "formats/scenario_writer.hpp"
#include "labs/labs.hpp"
#include "scenario/fields.hpp"

namespace texelscope {

int fixCommand(const std::string& file, const std::filesystem::path& output) {
    const Scenario original = loadArgument(file).scenario;
    Repair repaired = repairScenario(original, gpuInfo().profile);
    const std::string text = writeScenario(repaired.result, output.parent_path());
    writeFileAtomically(output, text);

    for (const std::string& step : repaired.steps) fmt::print("fixed: {}\n", step);
    for (const Difference& change : differences(original, repaired.result))
        fmt::print("  {}: {} -> {}\n", change.key, change.before, change.after);
    std::erase_if(repaired.remaining, [](const Finding& finding) { return !finding.isFault(); });
    if (repaired.steps.empty() && repaired.remaining.empty()) fmt::print("nothing to fix\n");
    if (!repaired.remaining.empty())
        fmt::print("no proven fix for:\n{}",
                   findingsText(output.string(), repaired.remaining, readScenario(text, output).lines));
    return hasErrors(repaired.remaining) ? exitFaults : exitClean;
}

} // namespace texelscope
