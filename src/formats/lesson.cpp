#include "formats/lesson.hpp"

#include "base/assets.hpp"
#include "base/error.hpp"
#include "formats/scenario_writer.hpp"
#include "formats/toml_document.hpp"
#include "scenario/data_source.hpp"
#include "scenario/fields.hpp"
#include "scenario/spelling.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

namespace {

constexpr std::array<std::pair<std::string_view, std::string LessonStep::*>, 5> stepTexts{
    {{"text", &LessonStep::text},
     {"question", &LessonStep::question},
     {"answer", &LessonStep::answer},
     {"goal", &LessonStep::goal},
     {"finding", &LessonStep::finding}}};

std::string textOf(const toml::node& node, std::string_view key, const std::filesystem::path& origin) {
    if (!node.is_string()) refuseAt(origin, node, key, "expected text in quotes");
    return node.value_or(std::string());
}

Scenario scenarioOf(const toml::node& node, std::string_view key, const std::filesystem::path& origin,
                    const Scenario* base) {
    if (!node.is_table()) refuseAt(origin, node, key, "expected a table of scenario keys");
    return readScenarioTable(*node.as_table(), origin, base).scenario;
}

Scenario presetOf(const toml::node& node, std::string_view key, const std::filesystem::path& origin) {
    const std::string name = textOf(node, key, origin);
    try {
        return loadPreset(name);
    } catch (const UserError& error) {
        refuseAt(origin, node, key, error.what());
    }
}

std::vector<double> numbersOf(const toml::node& node, const std::filesystem::path& origin) {
    if (!node.is_array()) refuseAt(origin, node, "expect", "expected a list of numbers");
    std::vector<double> numbers;
    for (const toml::node& item : *node.as_array()) {
        if (!item.is_number()) refuseAt(origin, item, "expect", "expected a number");
        numbers.push_back(item.value_or(0.0));
    }
    return numbers;
}

LessonStep readStep(const toml::table& table, const std::filesystem::path& origin, const LessonStep* previous) {
    constexpr auto known =
        std::to_array<std::string_view>({"text", "highlight", "question", "answer", "goal", "finding", "preset",
                                         "scenario", "edit", "expect", "solution"});
    std::map<std::string_view, const toml::node*> given;
    for (const auto& [key, node] : table) given[knownKey(origin, node, key.str(), known)] = &node;

    LessonStep step;
    for (const auto& [key, member] : stepTexts) {
        if (given.contains(key)) step.*member = textOf(*given[key], key, origin);
    }
    if (given.contains("preset")) step.scenario = presetOf(*given["preset"], "preset", origin);
    else if (given.contains("scenario")) step.scenario = scenarioOf(*given["scenario"], "scenario", origin, nullptr);
    else if (previous != nullptr) step.scenario = previous->solution.value_or(previous->scenario);
    else refuseAt(origin, table, "step", "the first step needs a preset or a scenario");
    if (given.contains("edit")) step.scenario = scenarioOf(*given["edit"], "edit", origin, &step.scenario);
    if (given.contains("expect")) step.expect = numbersOf(*given["expect"], origin);
    if (given.contains("solution")) {
        const toml::node& node = *given["solution"];
        const bool whole = node.is_table() && node.as_table()->contains("version");
        step.solution = node.is_string() ? presetOf(node, "solution", origin)
                                         : scenarioOf(node, "solution", origin, whole ? nullptr : &step.scenario);
    }
    if (!step.goal.empty() && step.expect.empty())
        refuseAt(origin, *given["goal"], "goal", "a goal needs `expect`, the values to reach");
    if (given.contains("highlight")) {
        std::vector<std::string_view> keys;
        for (const Field& field : allFields()) keys.push_back(field.key);
        const std::string key = textOf(*given["highlight"], "highlight", origin);
        if (!key.empty()) step.highlight = findField(knownKey(origin, *given["highlight"], key, keys))->id;
    }
    return step;
}

} // namespace

bool LessonStep::operator==(const LessonStep& other) const {
    const auto sameText = [&](const auto& entry) { return this->*entry.second == other.*entry.second; };
    return std::ranges::all_of(stepTexts, sameText) && highlight == other.highlight && scenario == other.scenario &&
           solution == other.solution &&
           std::ranges::equal(std::as_bytes(std::span(expect)), std::as_bytes(std::span(other.expect)));
}

bool isLesson(std::string text, const std::filesystem::path& origin) {
    return findKey(parseDocument(std::move(text), origin), "step") != nullptr;
}

Lesson readLesson(std::string text, const std::filesystem::path& origin) {
    constexpr auto known = std::to_array<std::string_view>({"version", "title", "step"});
    Lesson lesson{origin.stem().string()};
    const toml::table document = parseDocument(std::move(text), origin);
    for (const auto& [name, node] : document) {
        const std::string_view key = knownKey(origin, node, name.str(), known);
        if (key == "title") lesson.title = textOf(node, key, origin);
        if (key != "step") continue;
        if (!node.is_array_of_tables()) refuseAt(origin, node, key, "expected steps, each written [[step]]");
        for (const toml::node& step : *node.as_array())
            lesson.steps.push_back(
                readStep(*step.as_table(), origin, lesson.steps.empty() ? nullptr : &lesson.steps.back()));
    }
    if (lesson.steps.empty()) refuse("{}: the lesson has no [[step]]", origin.string());
    return lesson;
}

LessonStep readLessonStep(std::string text, const std::filesystem::path& origin, const LessonStep* previous) {
    const toml::table document = parseDocument(std::move(text), origin);
    const toml::table* step = toml::node_view(findKey(document, "step"))[0].as_table();
    if (step == nullptr) refuse("{}: expected a [[step]]", origin.string());
    return readStep(*step, origin, previous);
}

std::vector<std::pair<std::string_view, std::string>> writtenStepKeys(const LessonStep& step) {
    std::vector<std::pair<std::string_view, std::string>> keys;
    keys.reserve(stepTexts.size() + 2);
    for (const auto& [key, member] : stepTexts)
        keys.emplace_back(key, (step.*member).empty() ? "" : quotedToml(step.*member));
    keys.emplace_back("highlight", step.highlight ? quotedToml(keyOf(*step.highlight)) : "");
    std::vector<std::string> expected;
    expected.reserve(step.expect.size());
    for (const double value : step.expect) expected.push_back(numberToml(ScalarType::Float64, value));
    keys.emplace_back("expect", expected.empty() ? "" : fmt::format("[{}]", fmt::join(expected, ", ")));
    return keys;
}

std::string writeLessonStep(const LessonStep& step, const std::filesystem::path& folder) {
    std::string text = "[[step]]\n";
    for (const auto& [key, value] : writtenStepKeys(step)) {
        if (!value.empty()) text += fmt::format("{} = {}\n", key, value);
    }
    text += "\n" + writeScenario(step.scenario, folder, "step.scenario");
    if (step.solution) text += "\n" + writeScenario(*step.solution, folder, "step.solution");
    return text;
}

std::string writeLesson(const Lesson& lesson, const std::filesystem::path& folder) {
    std::string text = fmt::format("version = {}\ntitle = {}\n", formatVersion, quotedToml(lesson.title));
    for (const LessonStep& step : lesson.steps) text += "\n" + writeLessonStep(step, folder);
    return text;
}

std::vector<Scenario*> scenariosOf(Lesson& lesson) {
    std::vector<Scenario*> scenarios;
    for (LessonStep& step : lesson.steps) {
        scenarios.push_back(&step.scenario);
        if (step.solution) scenarios.push_back(&*step.solution);
    }
    return scenarios;
}

std::vector<std::filesystem::path> dataFilesOf(Lesson lesson) {
    std::vector<std::filesystem::path> files;
    for (const Scenario* scenario : scenariosOf(lesson))
        std::ranges::copy(filesRead(*scenario), std::back_inserter(files));
    return files;
}

const std::vector<Lesson>& builtInLessons() {
    static const std::vector<Lesson> lessons = [] {
        std::vector<Lesson> all;
        for (const Asset& file : assetsIn("lessons/")) all.push_back(readLesson(std::string(file.content), file.name));
        return all;
    }();
    return lessons;
}

bool meetsExpectation(std::span<const double> expected, std::span<const double> values) {
    const auto close = [](double a, double b) {
        return std::abs(a - b) <= 5e-4 || a == b || (std::isnan(a) && std::isnan(b));
    };
    return values.size() >= expected.size() && std::ranges::equal(expected, values.first(expected.size()), close);
}

} // namespace texelscope
