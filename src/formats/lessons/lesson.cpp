#include "formats/lessons/lesson.hpp"

#include "base/assets.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "formats/lessons/examples.hpp"
#include "formats/lessons/lesson_writer.hpp"
#include "formats/scenarios/toml_document.hpp"
#include "scenario/data/data_source.hpp"
#include "scenario/fields/fields.hpp"

#include <algorithm>
#include <cmath>

namespace texelscope {

namespace {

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

/// One text, or a list of them.
std::vector<std::string> textsOf(const toml::node& node, std::string_view key, const std::filesystem::path& origin) {
    if (!node.is_array()) return {textOf(node, key, origin)};
    std::vector<std::string> texts;
    for (const toml::node& item : *node.as_array()) texts.push_back(textOf(item, key, origin));
    return texts;
}

FieldId fieldOf(const std::string& key, const toml::node& node, const std::filesystem::path& origin) {
    std::vector<std::string_view> keys;
    for (const Field& field : allFields()) keys.push_back(field.key);
    return findField(knownKey(origin, node, key, keys))->id;
}

/// The first file that a step names and that is not there. Refuses one that is not allowed before any is read.
std::string missingFileIn(const toml::table& table, const std::filesystem::path& origin, AllowedFiles allowed) {
    std::string missing;
    for (const auto& [name, node] : table) {
        const std::string dotted = comparableKey(name.str());
        const std::string key = dotted.substr(dotted.rfind('.') + 1);
        if (key == "sources" || key == "solvedsources") continue;
        if (node.is_table()) {
            if (const std::string inner = missingFileIn(*node.as_table(), origin, allowed); missing.empty())
                missing = inner;
        } else if (key == "files" || key == "program" || (key == "points" && node.is_string())) {
            for (const std::string& file : textsOf(node, key, origin)) {
                if (allowed == AllowedFiles::InOwnFolder && !staysInside(file))
                    refuseAt(origin, node, key, fmt::format("{} lies outside the bundle", printable(file)));
                std::error_code ignored;
                if (missing.empty() && !std::filesystem::exists(origin.parent_path() / file, ignored)) missing = file;
            }
        }
    }
    return missing;
}

class StepReader {
public:
    StepReader(const toml::table& table, const std::filesystem::path& origin) : table_(table), origin_(origin) {
        constexpr auto known = std::to_array<std::string_view>(
            {"text", "highlight", "question", "answer", "goal", "finding", "preset", "scenario", "edit", "expect",
             "solution", "code", "controls", "view", "example", "program", "sources", "solvedSources", "output"});
        for (const auto& [key, node] : table) {
            if (std::ranges::count(allFields(), key.str(), &Field::section) != 0)
                refuseAt(origin, node, key.str(),
                         fmt::format("a scenario's keys go under edit, as in edit.{}", key.str()));
            given_[knownKey(origin, node, key.str(), known)] = &node;
        }
    }

    [[nodiscard]] LessonStep read(const LessonStep* previous, AllowedFiles allowed) const {
        LessonStep step;
        for (const auto& [key, member] : stepTexts) step.*member = textAt(key);
        const bool isProgram = has("example") || has("program") || has("sources");
        const bool inherits = !isProgram && !has("preset") && !has("scenario");
        if (inherits && (previous == nullptr || previous->scenario() == nullptr))
            refuseAt(origin_, table_, "step",
                     fmt::format("{} needs a preset, a scenario or a program",
                                 previous == nullptr ? "the first step" : "a step after a program"));
        step.missingFile = missingFileIn(table_, origin_, allowed);
        if (step.missingFile.empty() && inherits) step.missingFile = previous->missingFile;
        if (!step.missingFile.empty()) return step;
        if (isProgram) step.content = readProgram();
        else step.content = readScenarios(inherits ? previous->scenario() : nullptr);
        return step;
    }

private:
    [[nodiscard]] bool has(std::string_view key) const { return given_.contains(key); }
    [[nodiscard]] const toml::node& at(std::string_view key) const { return *given_.at(key); }
    [[nodiscard]] std::string textAt(std::string_view key) const {
        return has(key) ? textOf(at(key), key, origin_) : "";
    }

    void refuseAny(std::initializer_list<std::string_view> keys, std::string_view why) const {
        for (const std::string_view key : keys) {
            if (has(key)) refuseAt(origin_, at(key), key, why);
        }
    }

    [[nodiscard]] StepScenario readScenarios(const StepScenario* inherited) const {
        refuseAny({"output", "solvedSources"}, "this is for a step that has a program");
        StepScenario held;
        if (!textAt("highlight").empty()) held.highlight = fieldOf(textAt("highlight"), at("highlight"), origin_);
        if (has("controls")) {
            for (const std::string& key : textsOf(at("controls"), "controls", origin_))
                held.controls.push_back(fieldOf(key, at("controls"), origin_));
        }
        if (inherited != nullptr) held.start = inherited->solution.value_or(inherited->start);
        else if (has("preset")) held.start = presetOf(at("preset"), "preset", origin_);
        else held.start = scenarioOf(at("scenario"), "scenario", origin_, nullptr);
        if (has("edit")) held.start = scenarioOf(at("edit"), "edit", origin_, &held.start);
        if (has("expect")) held.expect = numbersOf(at("expect"), origin_);
        if (has("view")) held.view = readViewTable(at("view"), origin_, held.start);
        if (has("solution")) {
            const toml::node& node = at("solution");
            held.solution = node.is_table() ? readVariantTable(*node.as_table(), origin_, held.start)
                                            : presetOf(node, "solution", origin_);
        }
        if (!textAt("goal").empty() && held.expect.empty() && !held.solution)
            refuseAt(origin_, at("goal"), "goal", "a goal needs a `solution`, or `expect`, the values to reach");
        return held;
    }

    [[nodiscard]] ProgramFiles sourcesAt(std::string_view key) const {
        const toml::table* table = at(key).as_table();
        if (table == nullptr || table->empty())
            refuseAt(origin_, at(key), key, "expected a table of file names and their texts");
        ProgramFiles files;
        for (const auto& [name, node] : *table) {
            if (!staysInside(name.str()) || !node.is_string())
                refuseAt(origin_, node, name.str(),
                         "expected a relative file name in quotes, with no .., and its text");
            files[std::string(name.str())] = node.value_or(std::string());
        }
        return files;
    }

    [[nodiscard]] StepProgram readProgram() const {
        refuseAny({"preset", "scenario", "edit", "expect", "solution", "view", "highlight", "controls"},
                  "this is for a scenario, and the step has a program");
        StepProgram held;
        if (has("sources")) held.start = sourcesAt("sources");
        else if (has("example")) held = {exampleFiles(false), exampleFiles(true)};
        else held.start = readProgramFiles();
        if (has("solvedSources")) held.solution = sourcesAt("solvedSources");
        held.output = textAt("output");
        return held;
    }

    [[nodiscard]] ProgramFiles exampleFiles(bool fixed) const {
        const std::string name = textAt("example");
        try {
            return {{name, exampleText(name, fixed)}};
        } catch (const UserError& error) {
            refuseAt(origin_, at("example"), "example", error.what());
        }
    }

    [[nodiscard]] ProgramFiles readProgramFiles() const {
        const std::vector<std::string> names = textsOf(at("program"), "program", origin_);
        if (names.empty()) refuseAt(origin_, at("program"), "program", "the list is empty");
        ProgramFiles files;
        for (const std::filesystem::path name : names) {
            const std::string text = toUtf8(readFile(origin_.parent_path() / name, limits::documentBytes));
            const auto file = files.try_emplace(nameInProgram(name, names[0]), text).first;
            if (file->second != text)
                refuseAt(origin_, at("program"), "program",
                         fmt::format("a step keeps its files in one folder, where two would be {}", file->first));
        }
        return files;
    }

    const toml::table& table_;
    const std::filesystem::path& origin_;
    std::map<std::string_view, const toml::node*> given_;
};

} // namespace

bool StepScenario::operator==(const StepScenario& other) const {
    const auto rest = [](const StepScenario& s) {
        return std::tie(s.start, s.solution, s.highlight, s.controls, s.view);
    };
    return rest(*this) == rest(other) &&
           std::ranges::equal(std::as_bytes(std::span(expect)), std::as_bytes(std::span(other.expect)));
}

bool staysInside(const std::filesystem::path& path) {
    return path.has_filename() && path.is_relative() && std::ranges::count(path, "..") == 0;
}

std::string nameInProgram(const std::filesystem::path& file, const std::filesystem::path& first) {
    const std::filesystem::path relative =
        file.lexically_normal().lexically_proximate(first.lexically_normal().parent_path());
    return (staysInside(relative) ? relative : file.filename()).string();
}

bool isLesson(std::string text, const std::filesystem::path& origin) {
    return findKey(parseDocument(std::move(text), origin), "step") != nullptr;
}

Lesson readLesson(std::string text, const std::filesystem::path& origin, AllowedFiles allowed) {
    constexpr auto known = std::to_array<std::string_view>({"version", "title", "step"});
    Lesson lesson{origin.stem().string()};
    const toml::table document = parseDocument(std::move(text), origin);
    for (const auto& [name, node] : document) {
        const std::string_view key = knownKey(origin, node, name.str(), known);
        if (key == "title") lesson.title = textOf(node, key, origin);
        if (key != "step") continue;
        if (!node.is_array_of_tables()) refuseAt(origin, node, key, "expected steps, each written [[step]]");
        if (node.as_array()->size() > mostLessonSteps)
            refuseAt(origin, node, key,
                     fmt::format("{} steps are over the limit of {}", node.as_array()->size(), mostLessonSteps));
        for (const toml::node& step : *node.as_array())
            lesson.steps.push_back(StepReader(*step.as_table(), origin)
                                       .read(lesson.steps.empty() ? nullptr : &lesson.steps.back(), allowed));
    }
    if (lesson.steps.empty()) refuse("{}: the lesson has no [[step]]", origin.string());
    return lesson;
}

LessonStep readLessonStep(std::string text, const std::filesystem::path& origin, const LessonStep* previous) {
    const toml::table document = parseDocument(std::move(text), origin);
    const toml::table* step = toml::node_view(findKey(document, "step"))[0].as_table();
    if (step == nullptr) refuse("{}: expected a [[step]]", origin.string());
    return StepReader(*step, origin).read(previous, AllowedFiles::Any);
}

std::vector<Scenario*> scenariosOf(Lesson& lesson) {
    std::vector<Scenario*> scenarios;
    for (LessonStep& step : lesson.steps) {
        StepScenario* held = step.scenario();
        if (held == nullptr) continue;
        scenarios.push_back(&held->start);
        if (held->solution) scenarios.push_back(&*held->solution);
        if (held->view.pinned) scenarios.push_back(&*held->view.pinned);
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

std::vector<std::string> builtInLessonNames() {
    std::vector<std::string> names;
    for (const Asset& file : assetsIn("lessons/")) {
        const std::string stem = std::filesystem::path(file.name).stem().string();
        names.push_back(stem.substr(stem.find('-') + 1));
    }
    return names;
}

void requireWhole(const Lesson& lesson) {
    for (const LessonStep& step : lesson.steps) {
        if (!step.missingFile.empty())
            refuse("step {} needs {}, which is missing. Put that file back, and open the lesson again",
                   &step - lesson.steps.data() + 1, printable(step.missingFile));
    }
}

bool meetsExpectation(std::span<const double> expected, std::span<const double> values) {
    const auto close = [](double a, double b) {
        return std::abs(a - b) <= 5e-4 || a == b || (std::isnan(a) && std::isnan(b));
    };
    return values.size() >= expected.size() && std::ranges::equal(expected, values.first(expected.size()), close);
}

} // namespace texelscope
