#include "scenario/fields.hpp"

#include "base/text.hpp"
#include "scenario/coordinates.hpp"
#include "scenario/spelling.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <stdexcept>

namespace texelscope {

namespace {

std::string formatNumber(const Field& field, double number) {
    switch (field.kind) {
    case FieldKind::Flag: return number != 0 ? "true" : "false";
    case FieldKind::Choice: return quotedToml(field.choices[static_cast<std::size_t>(number)].key);
    case FieldKind::Integer: return formatScalar(ScalarType::Int32, number);
    default: return numberToml(field.singlePrecision ? ScalarType::Float32 : ScalarType::Float64, number);
    }
}

std::string summary(const Field& field, const Scenario& scenario) {
    if (field.key == "data.values") return counted(scenario.data.values.size() / bytesOf(scenario.data.type), "value");
    if (field.key == "data.files") return counted(scenario.data.files.size(), "file");
    if (field.key == "fetch.points") {
        const auto points = scenario.fetch.points.view();
        std::vector<std::string> first;
        for (const Point& point : points.first(std::min<std::size_t>(points.size(), 3)))
            first.push_back(pointToml(scenario.fetch.function, point));
        return fmt::format("[{}{}]", fmt::join(first, ", "), points.size() > 3 ? ", ..." : "");
    }
    const std::string text = formatField(field, scenario);
    if (text.size() > 80) return counted(text.size(), "character");
    return text.empty() ? "automatic" : text;
}

} // namespace

std::string_view Field::section() const {
    const std::size_t dot = key.rfind('.');
    return dot == std::string_view::npos ? std::string_view() : key.substr(0, dot);
}

std::string_view Field::name() const { return key.substr(key.rfind('.') + 1); }

const Field* findField(std::string_view key) {
    const auto fields = allFields();
    const auto found = std::ranges::find(fields, key, &Field::key);
    return found == fields.end() ? nullptr : &*found;
}

const Field& fieldOf(std::string_view key) {
    const Field* field = findField(key);
    if (field == nullptr) throw std::logic_error(fmt::format("no field is called {}", key));
    return *field;
}

std::string formatField(const Field& field, const Scenario& scenario) {
    FieldValue value = field.get(scenario);
    if (field.kind == FieldKind::Text) return quotedToml(value.text);
    if (value.numbers.empty()) return {};
    while (field.key == "data.size" && value.numbers.size() > 1 && value.numbers.back() == 0) value.numbers.pop_back();
    std::vector<std::string> parts;
    parts.reserve(value.numbers.size());
    for (const double number : value.numbers) parts.push_back(formatNumber(field, number));
    return field.count == 1 ? parts[0] : fmt::format("[{}]", fmt::join(parts, ", "));
}

std::vector<Difference> differences(const Scenario& before, const Scenario& after) {
    std::vector<Difference> found;
    for (const Field& field : allFields()) {
        if (!field.same(before, after)) found.push_back({field.key, summary(field, before), summary(field, after)});
    }
    return found;
}

} // namespace texelscope
