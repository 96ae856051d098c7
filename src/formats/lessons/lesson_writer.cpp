#include "formats/lessons/lesson_writer.hpp"

#include "formats/scenarios/scenario_writer.hpp"
#include "scenario/fields/spelling.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// Empty where there are no items.
template <class Items, class Spell> std::string enclosed(char opening, const Items& items, Spell spell, char closing) {
    std::vector<std::string> parts;
    std::ranges::transform(items, std::back_inserter(parts), spell);
    return parts.empty() ? "" : fmt::format("{}{}{}", opening, fmt::join(parts, ", "), closing);
}

std::string sourcesToml(const ProgramFiles& files) {
    return enclosed(
        '{', files, [](const auto& file) { return quotedToml(file.first) + " = " + quotedToml(file.second); }, '}');
}

} // namespace

WrittenKeys writtenStepKeys(const LessonStep& step, const std::filesystem::path& folder) {
    const StepScenario scenario = step.scenario() != nullptr ? *step.scenario() : StepScenario();
    const StepProgram program = step.program() != nullptr ? *step.program() : StepProgram();
    const auto quotedIfAny = [](const std::string& text) { return text.empty() ? "" : quotedToml(text); };
    const auto quotedKey = [](FieldId id) { return quotedToml(keyOf(id)); };
    const auto number = [](double value) { return numberToml(ScalarType::Float64, value); };
    WrittenKeys keys;
    for (const auto& [key, member] : stepTexts) keys.emplace_back(key, quotedIfAny(step.*member));
    keys.emplace_back("output", quotedIfAny(program.output));
    keys.emplace_back("highlight", scenario.highlight ? quotedKey(*scenario.highlight) : "");
    keys.emplace_back("controls", enclosed('[', scenario.controls, quotedKey, ']'));
    keys.emplace_back("expect", enclosed('[', scenario.expect, number, ']'));
    keys.emplace_back("sources", sourcesToml(program.start));
    keys.emplace_back("solvedSources", program.solution ? sourcesToml(*program.solution) : "");
    std::ranges::move(writtenViewKeys(scenario.view, folder), std::back_inserter(keys));
    return keys;
}

std::string writeLessonStep(const LessonStep& step, const std::filesystem::path& folder) {
    std::string text = "[[step]]\n";
    for (const auto& [key, value] : writtenStepKeys(step, folder)) {
        if (!value.empty()) text += fmt::format("{} = {}\n", key, value);
    }
    if (const StepScenario* held = step.scenario()) {
        text += "\n" + writeScenario(held->start, folder, "step.scenario");
        if (held->solution) text += "\n" + writeScenario(*held->solution, folder, "step.solution");
    }
    return text;
}

std::string writeLesson(const Lesson& lesson, const std::filesystem::path& folder) {
    requireWhole(lesson);
    std::string text = fmt::format("version = {}\ntitle = {}\n", formatVersion, quotedToml(lesson.title));
    for (const LessonStep& step : lesson.steps) text += "\n" + writeLessonStep(step, folder);
    return text;
}

} // namespace texelscope
