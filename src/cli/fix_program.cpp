#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/fix_choices.hpp"
#include "cli/patched_files.hpp"
#include "cli/program_report.hpp"
#include "diagnose/explanation.hpp"
#include "diagnose/wording.hpp"
#include "patch/repair.hpp"
#include "program/wording.hpp"

#include <fmt/ranges.h>
#include <future>
#include <unistd.h>

namespace texelscope {

namespace {

RepairPlan planOf(const FixProgramCommand& command) {
    RepairPlan plan;
    std::ranges::transform(command.skipped, std::back_inserter(plan.skipped), findingIdCalled);
    for (const std::string& argument : command.choices) {
        const FixChoice choice = parseFixChoice(argument);
        plan.choices.push_back({choice.id, choice.number});
    }
    return plan;
}

std::shared_ptr<const Trial> firstTrial(const CheckOptions& options,
                                        const std::shared_ptr<const CompiledProgram>& program) {
    constexpr std::chrono::seconds patience(5);
    std::future trial = std::async(std::launch::async, [&] { return std::make_shared<const Trial>(options, program); });
    if (trial.wait_for(patience) == std::future_status::timeout)
        fmt::print(stderr,
                   "texelscope: the program takes over {} s, and each patch needs several runs. It would be "
                   "quicker at a smaller size.\n",
                   patience.count());
    return trial.get();
}

std::string labelled(std::string_view indent, std::string_view label, const std::string& sentences) {
    return sentences.empty() ? "" : fmt::format("{}{}: {}\n", indent, label, printable(sentences));
}

std::string stepText(const RepairStep& step) {
    return fmt::format("fixed: {}:{}: {} [{}]\n{}", printable(step.line.file), step.line.line, printable(step.label),
                       keyOf(step.id), labelled("  ", "also", step.followUp));
}

std::string choiceText(const OpenChoice& choice) {
    const SourceLine line = choice.finding.place.line();
    const std::string_view id = keyOf(choice.finding.id);
    std::string text = fmt::format("\n{}:{}: left for you to choose [{}]\n", printable(line.file), line.line, id);
    for (std::size_t number = 0; const ProvenPatch& option : choice.offer.patches) {
        text += fmt::format("  option {}: {}\n", ++number, printable(option.patch.label));
        for (const std::string& row : option.revision.changedRows()) text += fmt::format("      {}\n", printable(row));
        text += labelled("    ", "gives", option.gives) + labelled("    ", "cost", option.cost) +
                labelled("    ", "also", option.followUp);
    }
    const bool several = choice.offer.patches.size() > 1;
    return text +
           fmt::format("  To apply {}, add --choose {}{}\n", several ? "option N" : "it", id, several ? "=N" : "");
}

/// A program that lacks its arguments or its input ends before it can make a mistake.
std::string failureText(const CheckResult& result) {
    if (!result.run) return "";
    if (result.run->process.exitCode == 0 && !result.trace.launches.empty()) {
        const std::string caveats = joinSentences(describeFailure(result), describeLimits(result));
        return caveats.empty() ? "" : caveats + "\n";
    }
    const std::vector<std::string_view> lines =
        split(trimmed(result.run->errors.empty() ? result.run->output : result.run->errors), '\n');
    return fmt::format("{} Only what it ran was checked.\n{}", describeEnd(result),
                       labelled("  ", "its last line", lines.empty() ? "" : std::string(lines.back())));
}

std::string closingText(const ProgramRepair& repair, bool skippedAny) {
    const CheckResult& result = repair.last->result();
    const bool isPatched = !repair.steps.empty();
    std::string choices;
    for (const OpenChoice& choice : repair.choices) choices += choiceText(choice);
    if (std::ranges::any_of(result.findings, &Finding::isFault))
        return fmt::format("\nWhat follows has no safe patch{}.{}{}\n{}{}", skippedAny ? ", or was skipped" : "",
                           isPatched ? " Its lines are those of the patched source." : "",
                           choices.empty() ? "" : " Choices are listed last.", checkText(result, false), choices);
    if (isPatched)
        return "\nThe patched program was compiled and run on the model, and no mistake was found.\n" +
               failureText(result) + choices;
    const auto notes = static_cast<std::size_t>(std::ranges::count_if(
        result.findings, [](const Finding& finding) { return !finding.cause && !onlyDescribes(finding); }));
    const std::string hint = notes == 0 ? "" : "; `texelscope check` shows " + counted(notes, "note");
    return fmt::format("nothing to fix{}\n{}{}", hint, failureText(result), choices);
}

} // namespace

int fixProgramCommand(const FixProgramCommand& command) {
    const RepairPlan plan = planOf(command);
    CheckOptions options = command.check;
    const auto program = std::make_shared<const CompiledProgram>(options);
    const PatchedFiles files(options.build, program->sources(), command.output);
    options.inScratchLayer = settleScratchLayer("fix", command.allowsWrites);
    options.input = inputToReplay(program->sources());
    const ProgramRepair repair = repairProgram(firstTrial(options, program), plan);
    // A run that lacked its input must not replace an earlier result with the unpatched source.
    const CheckResult& last = repair.last->result();
    const bool keepsOld = repair.steps.empty() && last.run && last.trace.launches.empty() &&
                          std::filesystem::is_regular_file(command.output);
    const std::vector<std::string> written = keepsOld ? std::vector<std::string>() : files.write(repair.revision);

    std::string report;
    for (const RepairStep& step : repair.steps) report += stepText(step);
    report += printableLines(repair.revision.diff());
    report += closingText(repair, !plan.skipped.empty());
    if (keepsOld) report += printableLines(fmt::format("{} was left as it is.\n", command.output.string()));
    if (!written.empty())
        report += printableLines(
            fmt::format("Wrote {}{}.\n", fmt::join(written, ", "), repair.steps.empty() ? ", with no patch" : ""));
    fmt::print(reportStream(command.output), "{}", report);
    return std::ranges::count(last.findings, Severity::Error, &Finding::severity) > 0 ? exitFaults : exitClean;
}

} // namespace texelscope
