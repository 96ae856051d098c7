#include "cli/finding_report.hpp"

#include "base/text.hpp"
#include "scenario/fields/fields.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

/// The key's line, or its section's where the key was left out.
std::size_t lineOfKey(std::string_view field, const SourceLines& lines) {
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

std::string placeText(const SourceLine& line) {
    return line.line != 0 ? fmt::format("{}:{}", printable(line.file), line.line) : printable(line.file);
}

std::string excerpt(const Sources& sources, const SourceLine& line) {
    constexpr std::size_t longest = 200;
    const std::string_view text = trimmed(sources.textAt(line));
    if (text.empty()) return "";
    return fmt::format("{:>7} | {}{}\n", line.line, printable(text.substr(0, longest)),
                       text.size() > longest ? "..." : "");
}

std::string threadsText(const Culprits& threads) {
    std::string text = fmt::format("  thread: ({}) of block ({}) in {}", fmt::join(threads.thread, ", "),
                                   fmt::join(threads.block, ", "), printable(threads.kernel));
    if (threads.count > 1) text += fmt::format(", and {} more", threads.count - 1);
    return text + "\n";
}

std::string adviceText(std::string_view raw) {
    const std::string fix = printableLines(raw);
    if (fix.find('\n') == std::string_view::npos) return fmt::format("  fix: {}\n", fix);
    return fmt::format("  write instead:\n      {}\n", fmt::join(split(fix, '\n'), "\n      "));
}

std::string scenarioDetails(const ShownFinding& shown) {
    const Finding& finding = *shown.finding;
    std::string text;
    for (const Finding* symptom : shown.symptoms) text += fmt::format("  effect: {}\n", sentencesOf(*symptom));
    text += finding.isFault() ? fmt::format("  field: {}. {}.\n", keyOf(finding.field), describe(finding.verdict))
                              : fmt::format("  field: {}\n", keyOf(finding.field));
    return text + fixesText(shown);
}

std::string programDetails(const ShownFinding& shown, const Sources& sources) {
    const Finding& finding = *shown.finding;
    const SourceLine line = finding.place.line();
    std::string text = excerpt(sources, line);
    if (finding.threads) text += threadsText(*finding.threads);
    if (finding.times > 1 && finding.isFault())
        text += fmt::format("  it happens in {} {}\n", finding.times, finding.threads ? "launches" : "calls");
    for (const Remark& remark : finding.related)
        text += fmt::format("  {}: {}\n{}", placeText(remark.place.line()), printable(remark.message),
                            remark.place.line() != line ? excerpt(sources, remark.place.line()) : "");
    if (!finding.advice.empty()) text += adviceText(finding.advice);
    for (const Finding* symptom : shown.symptoms)
        text += fmt::format("  effect at {}: {} [{}]\n", placeText(symptom->place.line()), sentencesOf(*symptom),
                            keyOf(symptom->id));
    return text;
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

Json scenarioKeys(const Finding& finding, bool standsAlone) {
    constexpr std::array verdicts{"rejected", "silent", "as-told", "undefined"};
    Json fixes = Json::array();
    for (const Fix& fix : finding.fixes) fixes.push_back(describe(fix));
    return {{"field", keyOf(finding.field)},
            {"fix", fixes.empty() ? Json() : fixes[0]},
            {"automatic", standsAlone && finding.automaticFix() != nullptr},
            {"fixes", fixes},
            {"cuda", verdicts[static_cast<std::size_t>(finding.verdict)]}};
}

Json programKeys(const Finding& finding) {
    Json json{{"file", finding.place.line().file},
              {"fix", finding.advice.empty() ? Json() : Json(finding.advice)},
              {"related", Json::array()},
              {"times", finding.times},
              {"threads", nullptr}};
    for (const Remark& remark : finding.related)
        json["related"].push_back(
            {{"file", remark.place.line().file}, {"line", remark.place.line().line}, {"message", remark.message}});
    if (const auto& threads = finding.threads)
        json["threads"] = {{"kernel", threads->kernel},
                           {"block", threads->block},
                           {"thread", threads->thread},
                           {"count", threads->count != 0 ? Json(threads->count) : Json()}};
    return json;
}

} // namespace

SourceLine FindingReport::lineOf(const Finding& finding) const {
    if (program_ != nullptr) return finding.place.line();
    return {scenarioFile_, static_cast<std::uint32_t>(lineOfKey(keyOf(finding.field), keyLines_))};
}

Json FindingReport::json(const Findings& findings) const {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        const Finding* cause = causeOf(findings, finding);
        Json entry{{"id", keyOf(finding.id)},
                   {"severity", nameOf(finding.severity)},
                   {"line", lineOf(finding).line},
                   {"message", finding.message},
                   {"cause", cause != nullptr ? Json(keyOf(cause->id)) : Json()}};
        entry.update(program_ != nullptr ? programKeys(finding) : scenarioKeys(finding, cause == nullptr));
        list.push_back(std::move(entry));
    }
    return list;
}

std::string FindingReport::text(const ShownFinding& shown) const {
    const Finding& finding = *shown.finding;
    return fmt::format("{}: {}: {} [{}]\n{}", placeText(lineOf(finding)), nameOf(shown.severity()),
                       sentencesOf(finding), keyOf(finding.id),
                       program_ != nullptr ? programDetails(shown, *program_) : scenarioDetails(shown));
}

std::string FindingReport::text(const Findings& findings) const {
    std::string all;
    for (const ShownFinding& shown : outline(findings)) all += text(shown);
    return all;
}

std::string FindingReport::remainingText(const Findings& findings) const {
    std::string choices;
    std::string unfixable;
    for (const ShownFinding& shown : outline(findings)) {
        if (!shown.fixable().fixes.empty()) choices += text(shown) + whyNotApplied(shown);
        else if (shown.isFault()) unfixable += text(shown);
    }
    return (choices.empty() ? "" : "left for you to choose:\n" + choices) +
           (unfixable.empty() ? "" : "no proven fix for:\n" + unfixable);
}

std::string explainHint(std::span<const ShownFinding> shown) {
    if (shown.empty()) return "";
    return fmt::format("Each [id] has a page with a wrong and a right example: texelscope explain {}\n",
                       keyOf(shown[0].finding->id));
}

} // namespace texelscope
