#include "formats/scenarios/scenario_keys.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <cmath>
#include <fmt/ranges.h>

namespace texelscope {

ScenarioKeys::ScenarioKeys(const toml::table& table, std::filesystem::path origin) : origin_(std::move(origin)) {
    collect(table, "");
}

const toml::node* ScenarioKeys::given(FieldId id) const {
    const auto found = nodes_.find(id);
    return found == nodes_.end() ? nullptr : found->second;
}

void ScenarioKeys::fail(const toml::node& node, FieldId id, std::string_view problem) const {
    refuseAt(origin_, node, keyOf(id), problem);
}

void ScenarioKeys::collect(const toml::table& table, std::string_view section) {
    static const std::vector<std::string_view> known = [] {
        std::vector<std::string_view> keys{"version"};
        for (const Field& field : allFields()) {
            if (!field.section().empty() && std::ranges::find(keys, field.section()) == keys.end())
                keys.push_back(field.section());
            keys.push_back(field.key);
        }
        return keys;
    }();
    for (const auto& [name, node] : table) {
        const std::string_view key =
            knownKey(origin_, node, fmt::format("{}{}{}", section, section.empty() ? "" : ".", name.str()), known);
        if (!lines_.emplace(key, node.source().begin.line).second) refuseAt(origin_, node, key, "given twice");
        if (const Field* field = findField(key)) nodes_[field->id] = &node;
        else if (node.is_table()) collect(*node.as_table(), key);
        else if (key != "version") refuseAt(origin_, node, key, fmt::format("expected a section, written [{}]", key));
    }
}

double ScenarioKeys::number(const toml::node& node, FieldId id) const {
    if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
    if (const auto* real = node.as_floating_point()) return real->get();
    // `run --json` prints non-finite samples as strings, and people paste them back.
    if (const auto parsed = parseNumber(node.value_or(std::string_view()))) return *parsed;
    fail(node, id, "expected a number");
}

double ScenarioKeys::choice(const Field& field, const toml::node& node) const {
    const std::string_view text = node.value_or(std::string_view());
    std::vector<std::string_view> keys;
    for (const Choice& option : field.choices()) {
        if (option.isCalled(text)) return static_cast<double>(keys.size());
        keys.push_back(option.key);
    }
    const std::string found = node.is_string()
                                  ? fmt::format("\"{}\" is not allowed", printable(node.value_or(std::string_view())))
                                  : "expected a name in quotes";
    fail(node, field.id, fmt::format("{}; the allowed values are {}", found, fmt::join(keys, ", ")));
}

double ScenarioKeys::flag(const Field& field, const toml::node& node) const {
    const std::string text = lowerCase(node.value_or(std::string_view()));
    if (node.value_exact<bool>() == true || node.value_exact<std::int64_t>() == 1 || text == "true") return 1;
    if (node.value_exact<bool>() == false || node.value_exact<std::int64_t>() == 0 || text == "false") return 0;
    fail(node, field.id, "the allowed values are true, false, 1 and 0");
}

double ScenarioKeys::element(const Field& field, const toml::node& node) const {
    if (field.kind == FieldKind::Choice) return choice(field, node);
    if (field.kind == FieldKind::Flag) return flag(field, node);
    const double value = number(node, field.id);
    if (field.kind == FieldKind::Integer && !(value == std::trunc(value) && value >= field.min && value <= field.max)) {
        fail(node, field.id,
             fmt::format("{} is not allowed; expected a whole number from {:.0f} to {:.0f}", value, field.min,
                         field.max));
    }
    if (!field.singlePrecision && !std::isfinite(value))
        fail(node, field.id, "expected a finite number; use fetch.points for others");
    return value;
}

FieldValue ScenarioKeys::valueOf(const Field& field, const toml::node& node) const {
    if (field.kind == FieldKind::Text) {
        if (!node.is_string()) fail(node, field.id, "expected text in quotes");
        return {.text = node.value_or(std::string())};
    }
    const toml::array* list = node.as_array();
    if (field.optional && lowerCase(node.value_or(std::string_view())) == "auto") return {};
    if (list == nullptr) {
        FieldValue value{std::vector(field.spreads ? field.count : 1, element(field, node))};
        value.numbers.resize(field.count, field.fill);
        return value;
    }
    if (list->empty() || list->size() > field.count) {
        fail(node, field.id,
             fmt::format("expected {}{}, not {}", field.count > 1 ? "up to " : "", counted(field.count, "value"),
                         list->size()));
    }
    FieldValue value;
    for (const toml::node& item : *list) value.numbers.push_back(element(field, item));
    value.numbers.resize(field.count, field.fill);
    return value;
}

} // namespace texelscope
