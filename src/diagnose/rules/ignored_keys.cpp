#include "diagnose/rules/rules.hpp"
#include "scenario/fields/fields.hpp"

namespace texelscope {

void noteIgnoredKeys(const Scenario& scenario, Findings& findings) {
    const Scenario untouched;
    // A DDS or KTX file with levels sets the keys that go with them, and nobody wrote those.
    const bool levelsCameWithFile =
        !scenario.data.files.empty() &&
        scenario.data.values.size() > hostStorage(scenario.data).bytes(atLeastOne(scenario.data.size));
    for (const Field& field : allFields()) {
        if (levelsCameWithFile && (field.id == FieldId::ResourceLevels || field.group == FieldGroup::Mipmaps)) continue;
        // A file states its core keys whether or not they apply.
        if (field.core || info(field.group).lab != Lab::Texture || field.same(scenario, untouched)) continue;
        const std::string_view reason = field.unused(scenario);
        if (reason.empty() || std::ranges::find(findings, field.id, &Finding::field) != findings.end()) continue;
        findings.push_back(
            {FindingId::KeyIgnored, Severity::Note, Verdict::AsTold, field.id,
             fmt::format("{} is set, but does not apply here. {} You can leave it out", field.key, reason)});
    }
}

} // namespace texelscope
