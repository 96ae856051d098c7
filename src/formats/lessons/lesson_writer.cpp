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
    WrittenKeys keys;
    for (const auto& [key, member] : stepTexts)
        keys.emplace_back(key, (step.*member).empty() ? "" : quotedToml(step.*member));
    keys.emplace_back("highlight", step.highlight ? quotedToml(keyOf(*step.highlight)) : "");
    keys.emplace_back("controls", enclosed('[', step.controls, [](FieldId id) { return quotedToml(keyOf(id)); }, ']'));
    keys.emplace_back(
        "expect", enclosed('[', step.expect, [](double value) { return numberToml(ScalarType::Float64, value); }, ']'));
    keys.emplace_back("sources", sourcesToml(step.program));
    keys.emplace_back("solvedSources", sourcesToml(step.solvedProgram));
    std::ranges::move(writtenViewKeys(step.view, folder), std::back_inserter(keys));
    return keys;
}

std::string writeLessonStep(const LessonStep& step, const std::filesystem::path& folder) {
    std::string text = "[[step]]\n";
    for (const auto& [key, value] : writtenStepKeys(step, folder)) {
        if (!value.empty()) text += fmt::format("{} = {}\n", key, value);
    }
    if (step.program.empty()) text += "\n" + writeScenario(step.scenario, folder, "step.scenario");
    if (step.solution) text += "\n" + writeScenario(*step.solution, folder, "step.solution");
    return text;
}

std::string writeLesson(const Lesson& lesson, const std::filesystem::path& folder) {
    requireWhole(lesson);
    std::string text = fmt::format("version = {}\ntitle = {}\n", formatVersion, quotedToml(lesson.title));
    for (const LessonStep& step : lesson.steps) text += "\n" + writeLessonStep(step, folder);
    return text;
}

} // namespace texelscope
