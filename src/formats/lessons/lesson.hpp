#pragma once

#include "formats/scenarios/view.hpp"
#include "scenario/fields/field_id.hpp"

#include <map>
#include <variant>

namespace texelscope {

/// A program's texts, by relative file name.
using ProgramFiles = std::map<std::string, std::string>;

struct StepScenario {
    Scenario start;
    std::optional<Scenario> solution;
    /// The first values of the result: the start's, or with a goal, those to reach in place of the solution's result.
    std::vector<double> expect;
    std::optional<FieldId> highlight;
    std::vector<FieldId> controls;
    View view;

    /// `expect` compares by its bits, so that a step holding NaN still equals itself.
    bool operator==(const StepScenario& other) const;
};

struct StepProgram {
    ProgramFiles start;
    std::optional<ProgramFiles> solution;
    std::string output; ///< that the program must print to meet the goal
    bool operator==(const StepProgram&) const = default;
};

using StepContent = std::variant<StepScenario, StepProgram>;

struct LessonStep {
    std::string text;
    std::string question; ///< asked before the result is shown
    std::string answer;
    std::string goal;
    std::string finding; ///< an id that this step raises
    std::string code;    ///< in which ${key} follows the scenario
    StepContent content;
    std::string missingFile; ///< as the lesson names it. The step then has its words, and a blank scenario

    // Each is null in a step of the other kind.
    [[nodiscard]] StepScenario* scenario() { return std::get_if<StepScenario>(&content); }
    [[nodiscard]] const StepScenario* scenario() const { return std::get_if<StepScenario>(&content); }
    [[nodiscard]] const StepProgram* program() const { return std::get_if<StepProgram>(&content); }
    [[nodiscard]] bool hasSolution() const {
        return std::visit([](const auto& held) { return held.solution.has_value(); }, content);
    }
    bool operator==(const LessonStep&) const = default;
};

struct Lesson {
    std::string title;
    std::vector<LessonStep> steps;
    bool operator==(const Lesson&) const = default;
};

constexpr std::size_t mostLessonSteps = 500;

enum class AllowedFiles : std::uint8_t { Any, InOwnFolder };

/// Whether a document has steps, as opposed to being a scenario.
bool isLesson(std::string text, const std::filesystem::path& origin);
Lesson readLesson(std::string text, const std::filesystem::path& origin, AllowedFiles allowed = AllowedFiles::Any);
/// One [[step]] on its own. `previous` is null for the first.
LessonStep readLessonStep(std::string text, const std::filesystem::path& origin, const LessonStep* previous);

const std::vector<Lesson>& builtInLessons();
/// In the same order, such as "all-zeros".
std::vector<std::string> builtInLessonNames();

/// Those of its steps, of their solutions and of their comparisons.
std::vector<Scenario*> scenariosOf(Lesson& lesson);
std::vector<std::filesystem::path> dataFilesOf(Lesson lesson);
/// Refuses a lesson that names a missing file, since writing it would lose that step.
void requireWhole(const Lesson& lesson);

/// Whether the path is relative and never leaves its folder.
bool staysInside(const std::filesystem::path& path);

/// What a step calls a file of the program that starts with `first`.
std::string nameInProgram(const std::filesystem::path& file, const std::filesystem::path& first);

/// Whether a result begins with the expected values, to the three decimals that a lesson would state.
bool meetsExpectation(std::span<const double> expected, std::span<const double> values);

} // namespace texelscope
