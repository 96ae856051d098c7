#include "scenario/fields/fields.hpp"

#include "base/text.hpp"
#include "scenario/fetches/coordinates.hpp"
#include "scenario/fields/spelling.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <magic_enum/magic_enum.hpp>

namespace texelscope {

namespace {

std::string formatNumber(const Field& field, double number) {
    switch (field.kind) {
    case FieldKind::Flag: return number != 0 ? "true" : "false";
    case FieldKind::Choice: return quotedToml(field.choices()[static_cast<std::size_t>(number)].key);
    case FieldKind::Integer: return formatScalar(ScalarType::Int32, number);
    default: return numberToml(field.singlePrecision ? ScalarType::Float32 : ScalarType::Float64, number);
    }
}

std::string summary(const Field& field, const Scenario& scenario) {
    if (field.summary) return (*field.summary)(scenario);
    const std::string text = formatField(field, scenario);
    if (text.size() > 80) return counted(text.size(), "character");
    return text.empty() ? "automatic" : text;
}

} // namespace

FieldValue Field::effective(const Scenario& scenario) const {
    const FieldValue value = get(scenario);
    return automatic && value.numbers.empty() ? (*automatic)(scenario) : value;
}

const Field* findField(std::string_view key) {
    const auto all = allFields();
    const auto found = std::ranges::find(all, key, &Field::key);
    return found == all.end() ? nullptr : &*found;
}

std::string formatField(const Field& field, const Scenario& scenario) {
    if (field.listToml != nullptr) return field.listToml(scenario);
    FieldValue value = field.get(scenario);
    if (field.kind == FieldKind::Text) return quotedToml(value.text);
    if (value.numbers.empty()) return {};
    std::size_t needed = field.dropsFill ? 1 : field.count;
    if (field.perArgument) {
        if (std::ranges::count(value.numbers, value.numbers[0]) == std::ssize(value.numbers))
            return formatNumber(field, value.numbers[0]);
        needed = argumentsOf(scenario.fetch.function).size();
    }
    while (value.numbers.size() > needed && value.numbers.back() == field.fill) value.numbers.pop_back();
    std::vector<std::string> parts;
    parts.reserve(value.numbers.size());
    for (const double number : value.numbers) parts.push_back(formatNumber(field, number));
    return field.count == 1 ? parts[0] : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::vector<Difference> differences(const Scenario& before, const Scenario& after) {
    std::vector<Difference> found;
    for (const Field& field : allFields()) {
        // Converted values follow from data.convert, which is what the file holds.
        if (field.id == FieldId::DataValues && !info(FieldId::DataConvert).same(before, after)) continue;
        if (!field.same(before, after)) found.push_back({field.key, summary(field, before), summary(field, after)});
    }
    return found;
}

Section sectionOf(FieldId id) {
    const std::string_view section = info(id).section();
    if (section.empty()) return Section::Top;
    return magic_enum::enum_cast<Section>(section.substr(0, section.find('.')), magic_enum::case_insensitive).value();
}

} // namespace texelscope
