#include "diagnose/outline.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <map>

namespace texelscope {

Severity ShownFinding::severity() const {
    Severity worst = finding->severity;
    for (const Finding* symptom : symptoms) worst = std::min(worst, symptom->severity);
    return worst;
}

const Finding& ShownFinding::fixable() const {
    const auto symptom = std::ranges::find_if(symptoms, [](const Finding* f) { return !f->fixes.empty(); });
    return finding->fixes.empty() && symptom != symptoms.end() ? **symptom : *finding;
}

std::vector<ShownFinding> outline(const Findings& findings) {
    std::vector<ShownFinding> shown;
    std::map<const Finding*, std::vector<const Finding*>> symptoms;
    for (const Finding& finding : findings) {
        if (const Finding* const cause = causeOf(findings, finding)) symptoms[cause].push_back(&finding);
        else shown.push_back({.finding = &finding});
    }
    for (ShownFinding& entry : shown) entry.symptoms = std::move(symptoms[entry.finding]);
    return shown;
}

std::string sentencesOf(const Finding& finding) {
    const std::string text =
        printable(has(finding.id, Trait::KeepsFirstLetter) ? finding.message : capitalized(finding.message));
    return text.ends_with('?') ? text : text + ".";
}

bool onlyDescribes(const Finding& finding) {
    return !finding.isFault() && has(finding.id, Trait::OnlyDescribes) && finding.hint != Hint::VisibleLoss;
}

} // namespace texelscope
