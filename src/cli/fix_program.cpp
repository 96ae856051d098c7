#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/program_report.hpp"
#include "diagnose/explanation.hpp"
#include "patch/proof.hpp"

namespace texelscope {

namespace fs = std::filesystem;

namespace {

/// One file takes the first source. A folder takes that and every other that changed.
void writeSources(const ProgramRepair& repair, const std::string& first, const fs::path& output,
                  const ChosenEncodings& encodings) {
    const SourceTexts texts = repair.revision.texts();
    std::vector<std::string> others = repair.revision.changedFiles();
    std::erase(others, first);
    if (!output.has_filename() || fs::is_directory(output)) {
        others.push_back(first);
        std::map<fs::path, std::string> targets;
        for (const std::string& name : others) {
            if (!targets.emplace(output / fs::path(name).filename(), name).second)
                refuse("two of the patched files are called {}, so one folder cannot take both",
                       fs::path(name).filename().string());
        }
        fs::create_directories(output);
        for (const auto& [target, name] : targets)
            writeFileAtomically(target, asSavedIn(name, texts.at(name), encodings));
        return;
    }
    if (!others.empty()) refuse("the patches change {}, so give -o a folder, such as fixed/", others[0]);
    std::vector<fs::path> inputs;
    for (const auto& [name, text] : texts) {
        if (name != first) inputs.emplace_back(name);
    }
    refuseToReplace(output, inputs);
    writeOutput(output, asSavedIn(first, texts.at(first), encodings));
}

} // namespace

int fixProgramCommand(CheckOptions options, const fs::path& output, const std::vector<std::string>& skippedIds) {
    std::vector<FindingId> skipped;
    std::ranges::transform(skippedIds, std::back_inserter(skipped), findingIdCalled);
    const CompiledProgram program(options);
    options.input = inputToReplay(program.sources());
    const ProgramRepair repair = repairProgram(options, program.run(options), skipped);

    std::FILE* report = reportStream(output);
    for (const std::string& step : repair.steps) fmt::print(report, "fixed: {}\n", printable(step));
    fmt::print(report, "{}", repair.revision.diff());
    writeSources(repair, options.build.files[0], output, options.build.encodings);
    const std::vector<ProgramFinding>& left = repair.result.findings;
    const bool hasFaults = std::ranges::any_of(left, &ProgramFinding::isFault);
    if (hasFaults)
        fmt::print(report, "\nWhat follows has no safe patch{}.{}\n{}", skipped.empty() ? "" : ", or was skipped",
                   repair.steps.empty() ? "" : " Its lines are those of the patched source.",
                   checkText(repair.result, false));
    else
        fmt::print(report, "{}\n",
                   repair.steps.empty()
                       ? "nothing to fix; `texelscope check` also has notes, which get no patch"
                       : "\nThe patched program was compiled and run on the model, and no mistake was found.");
    return std::ranges::count(left, Severity::Error, &ProgramFinding::severity) > 0 ? exitFaults : exitClean;
}

} // namespace texelscope
