#include "diagnose/outline.hpp"

#include "base/text.hpp"

#include <algorithm>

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
    for (const Finding& finding : findings) {
        if (causeOf(findings, finding) != nullptr) continue;
        ShownFinding& entry = shown.emplace_back(ShownFinding{.finding = &finding});
        for (const Finding& other : findings) {
            if (causeOf(findings, other) == &finding) entry.symptoms.push_back(&other);
        }
    }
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
