#include "workspace/lesson/step_code.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "codegen/program.hpp"
#include "scenario/fields/fields.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// The values of `key`, or of `key[2]`, as a scenario file or CUDA source spells them. Nothing where it is no key.
std::optional<std::string> spelledValue(std::string_view name, const Scenario& scenario, bool asCuda) {
    constexpr std::size_t mostPoints = 16;
    const Field* field = findField(name.substr(0, name.find('[')));
    if (field == nullptr) return std::nullopt;
    std::vector<double> numbers;
    if (field->id == FieldId::FetchPoints) {
        for (const Point& point :
             scenario.fetch.points.view().first(std::min(scenario.fetch.points.size(), mostPoints)))
            numbers.push_back(point[0]);
    } else if (field->get != nullptr) {
        numbers = field->effective(scenario).numbers;
    }
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (name != field->key && name != fmt::format("{}[{}]", field->key, i)) continue;
        if (field->kind == FieldKind::Choice) {
            const Choice& choice = field->choices()[static_cast<std::size_t>(numbers[i])];
            parts.emplace_back(asCuda && !choice.cudaName.empty() ? choice.cudaName : choice.key);
        } else {
            parts.push_back(field->kind == FieldKind::Flag && !asCuda ? fmt::to_string(numbers[i] != 0)
                                                                      : fmt::format("{:.9g}", numbers[i]));
        }
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

/// Nothing where a ${key=value} in the line does not hold. What names no key stays as it is.
std::optional<std::string> filledLine(std::string_view line, const Scenario& scenario) {
    std::string filled;
    for (std::size_t start = line.find("${"); start != std::string_view::npos; start = line.find("${")) {
        const std::size_t end = line.find('}', start);
        if (end == std::string_view::npos) break;
        const std::vector<std::string_view> sides = split(line.substr(start + 2, end - start - 2), '=');
        const std::optional<std::string> value =
            sides.empty() ? std::nullopt : spelledValue(sides[0], scenario, sides.size() == 1);
        if (value && sides.size() > 1 && *value != sides[1]) return std::nullopt;
        filled += line.substr(0, value ? start : end + 1);
        if (value && sides.size() == 1) filled += *value;
        line.remove_prefix(end + 1);
    }
    return filled.append(line);
}

std::vector<std::string> generatedLines(std::span<const FieldId> fields, const Scenario& scenario) {
    constexpr std::size_t mostLines = 8;
    std::vector<std::string> lines;
    // A lab's program is the same for every setting.
    if (fields.empty() || scenario.lab != Lab::Texture) return lines;
    try {
        for (const CodeLine& line : generateProgram(scenario).lines) {
            const bool isAsked = std::ranges::any_of(fields, [&](FieldId field) { return line.comesFrom(field); });
            if (isAsked && lines.size() < mostLines) lines.emplace_back(trimmed(line.text));
        }
    } catch (const UserError&) {
        return {}; // the Code tab says why there is no program
    }
    return lines;
}

/// Of what stands between ${ and }. Empty if it is sound, or is not meant as a key.
std::string flawOfPlaceholder(std::string_view inside) {
    const std::string_view key = inside.substr(0, inside.find_first_of("=["));
    if (key.find('.') == std::string_view::npos) return "";
    std::vector<std::string_view> known;
    const Field* field = findField(key);
    if (field == nullptr) {
        for (const Field& other : allFields()) known.push_back(other.key);
        return fmt::format("its code names {}, which is no key; the nearest is {}", key, nearest(key, known));
    }
    const std::size_t sign = inside.find('=');
    if (field->kind != FieldKind::Choice || sign == std::string_view::npos) return "";
    for (const Choice& choice : field->choices()) known.push_back(choice.key);
    for (const std::string_view value : split(inside.substr(sign + 1), ',')) {
        if (std::ranges::count(known, trimmed(value)) == 0)
            return fmt::format("its code names {}, which is no value of {}; the nearest is {}", value, key,
                               nearest(value, known));
    }
    return "";
}

} // namespace

std::string codeOfStep(const LessonStep& step, const Scenario& scenario) {
    std::vector<std::string> lines;
    if (step.code.empty()) lines = generatedLines(controlsOfStep(step), scenario);
    for (const std::string_view line : split(step.code, '\n')) {
        if (std::optional<std::string> filled = filledLine(line, scenario)) lines.push_back(std::move(*filled));
    }
    while (!lines.empty() && trimmed(lines.back()).empty()) lines.pop_back();
    return fmt::to_string(fmt::join(lines, "\n"));
}

std::vector<std::string> flawsInCode(const LessonStep& step) {
    std::vector<std::string> flaws;
    for (std::size_t at = step.code.find("${"); at != std::string::npos; at = step.code.find("${", at + 1)) {
        const std::string inside = step.code.substr(at + 2, step.code.find_first_of("}\n", at) - at - 2);
        if (std::string flaw = flawOfPlaceholder(inside); !flaw.empty()) flaws.push_back(std::move(flaw));
    }
    return flaws;
}

std::vector<FieldId> controlsOfStep(const LessonStep& step) {
    const StepScenario* held = step.scenario();
    if (held == nullptr) return {};
    std::vector<FieldId> fields = held->controls;
    const auto add = [&](FieldId id) {
        if (std::ranges::count(fields, id) == 0) fields.push_back(id);
    };
    if (held->highlight) add(*held->highlight);
    if (!held->controls.empty() || !held->solution) return fields;
    for (const Difference& change : differences(held->start, *held->solution)) {
        const Field* field = findField(change.key);
        if (field != nullptr && field->group != FieldGroup::About) add(field->id);
    }
    return fields;
}

} // namespace texelscope
