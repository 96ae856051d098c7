#include "workspace/lesson/goal_judge.hpp"

#include "workspace/program/program_document.hpp"

#include <cmath>
#include <iterator>
#include <sstream>

namespace texelscope {

namespace {

std::size_t valueCount(const Evaluation& run) { return run.lab ? run.lab->values.size() : run.outcome.words.size(); }

/// Nothing where it is undefined.
std::optional<double> valueOfResult(const Evaluation& run, std::size_t i) {
    if (!run.lab) return wordValue(run.outcome.kind, run.outcome.words[i]);
    return run.lab->isDefined(i) ? std::optional(run.lab->values[i]) : std::nullopt;
}

bool startsAsExpected(const Evaluation& run, std::span<const double> expected) {
    std::vector<double> values;
    while (values.size() < std::min(expected.size(), valueCount(run)) && valueOfResult(run, values.size()))
        values.push_back(*valueOfResult(run, values.size()));
    return meetsExpectation(expected, values);
}

bool isWholeResultOf(const Evaluation& run, const Evaluation& solved) {
    if (valueCount(run) != valueCount(solved) || run.outcome.components != solved.outcome.components) return false;
    // Three decimals would tell no two results of tiny values apart.
    const ComponentStatistics all = solved.outcome.statistics.overall();
    const double tolerance = 5e-4 * (solved.lab ? 1 : std::clamp(std::max(-all.min, all.max), 0.0, 1.0));
    for (std::size_t i = 0; i < valueCount(run); ++i) {
        const std::optional<double> got = valueOfResult(run, i);
        const std::optional<double> wanted = valueOfResult(solved, i);
        if (!got || !wanted) return false;
        if (got != wanted && !(std::abs(*got - *wanted) <= tolerance) && !(std::isnan(*got) && std::isnan(*wanted)))
            return false;
    }
    return true;
}

std::vector<std::string> wordsPrinted(const std::string& output) {
    std::istringstream stream(output);
    return {std::istream_iterator<std::string>(stream), {}};
}

} // namespace

bool GoalJudge::judge(const Question& question) {
    const StepScenario& goal = question.goal;
    const Evaluation run = engine_.evaluate({goal.start, BackendChoice::Cpu, question.attemptMayRun});
    // Undefined code can return the right numbers by luck.
    if (!run.error.empty() || hasErrors(run.findings)) return false;
    if (!goal.expect.empty()) return startsAsExpected(run, goal.expect);
    const Request solving{.scenario = goal.solution.value(),
                          .backend = BackendChoice::Cpu,
                          .codeAllowed = question.solutionMayRun,
                          .diagnose = false};
    if (!solved_ || solved_->request != solving) solved_ = engine_.evaluate(solving);
    return solved_->error.empty() && isWholeResultOf(run, *solved_);
}

bool GoalJudge::isMet(const StepScenario& step, const Scenario& attempt, const Consent& consent) {
    if (step.expect.empty() && !step.solution) return false;
    const Question question{{attempt, step.solution, step.expect},
                            consent.allows(attempt.kernel.source),
                            step.solution && consent.allows(step.solution->kernel.source)};
    const auto* answer = verdicts_.ask(question, [this](const Question& asked) { return judge(asked); });
    if (answer == nullptr) return false;
    StepScenario answered = answer->key.goal;
    answered.start = attempt;
    return answered == question.goal && answer->value.value_or(false);
}

std::string GoalJudge::flawOf(const LessonStep& step) {
    const StepScenario* held = step.scenario();
    if (step.goal.empty() || held == nullptr) return "";
    const auto meets = [&](const Scenario& attempt) { return judge({{attempt, held->solution, held->expect}}); };
    if (meets(held->start)) return "its goal is met before the student does anything";
    if (!held->solution || !held->solution->kernel.source.empty() || meets(*held->solution)) return "";
    return held->expect.empty() ? "its solution has an error, so no student can meet its goal"
                                : "its solution has an error, or does not give the values of `expect`";
}

bool printsGoalsOutput(const StepProgram& step, const ProgramRun& run) {
    return run.result.run && !step.output.empty() && wordsPrinted(run.result.run->output) == wordsPrinted(step.output);
}

bool programMeetsGoal(const StepProgram& step, const ProgramRun& run) {
    const std::optional<RunEnd>& end = run.result.run;
    if (!end || end->process.exitCode != 0 || !run.options.request.overrides.empty()) return false;
    const Severity mildestFault = step.output.empty() ? Severity::Warning : Severity::Error;
    const auto blocks = [&](const Finding& finding) { return finding.severity <= mildestFault; };
    return std::ranges::none_of(run.result.findings, blocks) && (step.output.empty() || printsGoalsOutput(step, run));
}

} // namespace texelscope
