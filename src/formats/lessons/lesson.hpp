#pragma once

#include "formats/scenarios/view.hpp"
#include "scenario/fields/field_id.hpp"

#include <map>

namespace texelscope {

/// A program's texts, by relative file name.
using ProgramFiles = std::map<std::string, std::string>;

/// It shows either a scenario or a program.
struct LessonStep {
    std::string text;
    Scenario scenario;
    std::optional<FieldId> highlight;
    std::string question; ///< asked before the result is shown
    std::string answer;
    std::string goal; ///< met by a result that starts with `expect`, or without that, by the whole of the solution's

    /// The first values of the result: this step's own, or with a goal, those to reach.
    std::vector<double> expect;
    std::optional<Scenario> solution;
    std::string finding; ///< an id that this step raises

    std::string code; ///< in which ${key} follows the scenario
    std::vector<FieldId> controls;
    View view;

    ProgramFiles program;
    ProgramFiles solvedProgram;
    std::string output; ///< that the program must print to meet the goal

    std::string missingFile; ///< as the lesson names it. The step then has only its words

    /// `expect` compares by its bits, so that a step holding NaN still equals itself.
    bool operator==(const LessonStep& other) const;
};

struct Lesson {
    std::string title;
    std::vector<LessonStep> steps;
    bool operator==(const Lesson&) const = default;
};

constexpr std::size_t mostLessonSteps = 500;

enum class Reach : std::uint8_t { AnyFile, OwnFolder };

/// Whether a document has steps, as opposed to being a scenario.
bool isLesson(std::string text, const std::filesystem::path& origin);
Lesson readLesson(std::string text, const std::filesystem::path& origin, Reach reach = Reach::AnyFile);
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
