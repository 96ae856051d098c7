#include "cli/finding_report.hpp"

#include "base/text.hpp"
#include "diagnose/outline.hpp"
#include "scenario/fields/fields.hpp"

#include <fmt/format.h>

namespace texelscope {
namespace {

/// The key's line, or its section's where the key was left out.
std::size_t lineOf(std::string_view field, const SourceLines& lines) {
    for (; !field.empty(); field = field.substr(0, field.find('.') == std::string_view::npos ? 0 : field.rfind('.'))) {
        if (const auto found = lines.find(field); found != lines.end()) return found->second;
    }
    return 1;
}

std::string fixesText(const ShownFinding& shown) {
    const Finding& finding = shown.fixable();
    std::string text;
    for (std::size_t i = 0; i < finding.fixes.size(); ++i) {
        const Fix& fix = finding.fixes[i];
        text += &fix == shown.automaticFix() ? fmt::format("  fix: {}\n", fix.label)
                                             : fmt::format("  option {}: {}\n", i + 1, fix.label);
        if (!fix.tradeOff.empty()) text += fmt::format("    cost: {}\n", fix.tradeOff);
        if (!fix.followUp.empty()) text += fmt::format("    also: {}\n", fix.followUp);
    }
    return text;
}

std::string shownText(const std::string& file, const ShownFinding& shown, const SourceLines& lines) {
    const Finding& finding = *shown.finding;
    std::string text = fmt::format("{}:{}: {}: {} [{}]\n", printable(file), lineOf(keyOf(finding.field), lines),
                                   nameOf(shown.severity()), sentencesOf(finding), keyOf(finding.id));
    for (const Finding* symptom : shown.symptoms) text += fmt::format("  effect: {}\n", sentencesOf(*symptom));
    text += finding.isFault() ? fmt::format("  field: {}. {}.\n", keyOf(finding.field), describe(finding.verdict))
                              : fmt::format("  field: {}\n", keyOf(finding.field));
    return text + fixesText(shown);
}

std::string whyNotApplied(const ShownFinding& shown) {
    const Finding& finding = shown.fixable();
    const bool several = finding.fixes.size() > 1;
    std::string_view reason = several ? "each of these has a cost" : "this has a cost";
    if (!finding.isFault()) reason = "this is only a note, and the scenario may be what you meant";
    else if (&finding != shown.finding) reason = "this treats only the effect";
    else if (finding.automaticFix() != nullptr) reason = "the automatic fixes stopped short of this one";
    return fmt::format("  not applied: {}. To apply {}, add --choose {}{}\n", reason, several ? "option N" : "it",
                       keyOf(finding.id), several ? "=N" : "");
}

} // namespace

Json findingsJson(const Findings& findings, const SourceLines& lines) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        Json fixes = Json::array();
        for (const Fix& fix : finding.fixes) fixes.push_back(describe(fix));
        const Finding* cause = causeOf(findings, finding);
        list.push_back({{"id", keyOf(finding.id)},
                        {"severity", nameOf(finding.severity)},
                        {"field", keyOf(finding.field)},
                        {"message", finding.message},
                        {"cause", cause != nullptr ? Json(keyOf(cause->id)) : Json()},
                        {"fix", fixes.empty() ? Json() : fixes[0]},
                        {"automatic", cause == nullptr && finding.automaticFix() != nullptr},
                        {"fixes", fixes},
                        {"line", lineOf(keyOf(finding.field), lines)},
                        {"cuda", std::array{"rejected", "silent", "as-told",
                                            "undefined"}[static_cast<std::size_t>(finding.verdict)]}});
    }
    return list;
}

std::string findingsText(const std::string& file, const Findings& findings, const SourceLines& lines) {
    std::string text;
    for (const ShownFinding& shown : outline(findings)) text += shownText(file, shown, lines);
    return text;
}

std::string remainingText(const std::string& file, const Findings& findings, const SourceLines& lines) {
    std::string choices;
    std::string unfixable;
    for (const ShownFinding& shown : outline(findings)) {
        if (!shown.fixable().fixes.empty()) choices += shownText(file, shown, lines) + whyNotApplied(shown);
        else if (shown.isFault()) unfixable += shownText(file, shown, lines);
    }
    return (choices.empty() ? "" : "left for you to choose:\n" + choices) +
           (unfixable.empty() ? "" : "no proven fix for:\n" + unfixable);
}

std::string explainHint(const Findings& findings) {
    const std::vector<ShownFinding> shown = outline(findings);
    if (shown.empty()) return "";
    return fmt::format("Each [id] has a page with a wrong and a right example: texelscope explain {}\n",
                       keyOf(shown[0].finding->id));
}

} // namespace texelscope
