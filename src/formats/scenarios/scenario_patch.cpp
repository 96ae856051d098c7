#include "formats/scenarios/scenario_patch.hpp"

#include "base/error.hpp"
#include "formats/scenarios/scenario_writer.hpp"
#include "formats/scenarios/toml_editing.hpp"

#include <algorithm>

namespace texelscope {
namespace {

using FieldList = std::vector<const Field*>;

FieldList differingKeys(const PlacedScenario& a, const PlacedScenario& b) {
    FieldList found;
    for (const Field& field : allFields()) {
        const bool same = field.group == FieldGroup::Data || field.kind == FieldKind::Bulk
                              ? writtenValue(field, *a.scenario, a.folder) == writtenValue(field, *b.scenario, b.folder)
                              : field.same(*a.scenario, *b.scenario);
        if (!same) found.push_back(&field);
    }
    return found;
}

/// Lists of values and points cannot be read without these.
FieldList keysThatOthersNeed() {
    FieldList found;
    for (const Field& field : allFields()) {
        if (field.group == FieldGroup::Data || field.id == FieldId::FetchFunction) found.push_back(&field);
    }
    return found;
}

/// A setting that is back at its default keeps its line, and so its comment.
std::string newValue(const Field& field, const PlacedScenario& wanted) {
    return field.group == FieldGroup::Data || field.kind == FieldKind::Bulk
               ? writtenValue(field, *wanted.scenario, wanted.folder)
               : formatField(field, *wanted.scenario);
}

} // namespace

std::optional<std::string> patchedScenario(std::string text, std::string_view prefix, const PlacedScenario& before,
                                           const PlacedScenario& after,
                                           const std::function<Scenario(const std::string&)>& read) {
    // A key that the file leaves out is inferred from others, so one change can call for more.
    constexpr int rounds = 3;
    try {
        FieldList wrong = differingKeys(before, after);
        for (int round = 0; round < rounds; ++round) {
            for (const Field* field : wrong)
                text = withTomlValue(std::move(text), fmt::format("{}{}", prefix, field->key), newValue(*field, after));
            try {
                const Scenario result = read(text);
                wrong = differingKeys({&result, after.folder}, after);
                if (wrong.empty() && result.data.values == after.scenario->data.values) return text;
            } catch (const UserError&) {
                wrong = keysThatOthersNeed();
            }
        }
    } catch (const UserError&) {
        return std::nullopt;
    }
    return std::nullopt;
}

} // namespace texelscope
