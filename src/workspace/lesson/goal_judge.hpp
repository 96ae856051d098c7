#pragma once

#include "base/background.hpp"
#include "engine/engine.hpp"
#include "formats/lessons/lesson.hpp"
#include "workspace/consent.hpp"

namespace texelscope {

struct ProgramRun;

/// Tells whether a scenario meets a step's goal, by running it and the solution on the model, on a thread of its own.
class GoalJudge {
public:
    GoalJudge(const std::filesystem::path& executable, Activity& activity)
        : engine_(executable), verdicts_(activity, Pace::Quick) {}

    /// Ask in every frame. Until it knows, it answers for the last attempt at the same goal, or with false.
    bool isMet(const StepScenario& step, const Scenario& attempt, const Consent& consent);
    /// What is wrong with a scenario's goal, for its author; empty if nothing is. It waits for the runs, and runs no
    /// kernel. Not for a judge that `isMet` is also asked of.
    std::string flawOf(const LessonStep& step);

private:
    struct Question {
        StepScenario goal; ///< with the attempt as its start
        bool attemptMayRun = false;
        bool solutionMayRun = false;
        bool operator==(const Question&) const = default;
    };

    bool judge(const Question& question);

    Engine engine_;
    std::optional<Evaluation> solved_;
    Background<Question, bool> verdicts_;
};

/// It ran to its end with no error found and printed the step's output, whatever the spacing. Where the step states
/// none, it must have no warning either.
bool programMeetsGoal(const StepProgram& step, const ProgramRun& run);
bool printsGoalsOutput(const StepProgram& step, const ProgramRun& run);

} // namespace texelscope
