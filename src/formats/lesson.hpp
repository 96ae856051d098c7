#pragma once

#include "scenario/field_id.hpp"
#include "scenario/scenario.hpp"

namespace texelscope {

struct LessonStep {
    std::string text;
    Scenario scenario;
    std::optional<FieldId> highlight;
    std::string question; ///< asked before the result is shown
    std::string answer;
    std::string goal; ///< met when the result is `expect`

    /// The first values of the result: this step's own, or with a goal, those to reach.
    std::vector<double> expect;
    std::optional<Scenario> solution;
    std::string finding; ///< an id that this step raises

    /// `expect` compares by its bits, so that a step holding NaN still equals itself.
    bool operator==(const LessonStep& other) const;
};

struct Lesson {
    std::string title;
    std::vector<LessonStep> steps;
    bool operator==(const Lesson&) const = default;
};

/// Whether a document has steps, as opposed to being a scenario.
bool isLesson(std::string text, const std::filesystem::path& origin);
Lesson readLesson(std::string text, const std::filesystem::path& origin);
std::string writeLesson(const Lesson& lesson, const std::filesystem::path& folder);
const std::vector<Lesson>& builtInLessons();

/// One [[step]] on its own. `previous` is null for the first.
LessonStep readLessonStep(std::string text, const std::filesystem::path& origin, const LessonStep* previous);
std::string writeLessonStep(const LessonStep& step, const std::filesystem::path& folder);
/// Its keys other than scenarios, with their values as TOML; empty for those that are left out.
std::vector<std::pair<std::string_view, std::string>> writtenStepKeys(const LessonStep& step);

/// Those of its steps and of their solutions.
std::vector<Scenario*> scenariosOf(Lesson& lesson);
std::vector<std::filesystem::path> dataFilesOf(Lesson lesson);

/// Whether a result begins with the expected values, to the three decimals that a lesson would state.
bool meetsExpectation(std::span<const double> expected, std::span<const double> values);

} // namespace texelscope
