#include "program/wording.hpp"

#include "base/text.hpp"
#include "diagnose/wording.hpp"
#include "program/printed_lines.hpp"

#include <cstring>
#include <fmt/format.h>
#include <regex>

namespace texelscope {

namespace {

bool wasStopped(const CheckResult& result) {
    return std::ranges::any_of(result.findings, [&](const Finding& finding) {
        return finding.isFault() && (has(finding.id, Trait::StopsProgram) ||
                                     (finding.id == FindingId::CompileError && result.run->process.exitCode != 0));
    });
}

std::string howItEnded(const ProcessEnd& end) {
    return end.signal != 0 ? fmt::format("ended with signal {} ({})", end.signal, ::strsignal(end.signal))
                           : fmt::format("exited with {}", end.exitCode);
}

/// Test programs shout their verdict, and many exit with 0 all the same.
bool saysFailed(std::string_view line) {
    constexpr std::size_t longest = 200;
    static const std::regex failure(R"(\bFAIL(ED|URE)?\b|\b[Tt]est [Ff]ailed\b)");
    static const std::regex noFailures(R"(\b0 +FAIL|FAIL\w*\W+0\b)");
    const auto holds = [&](const std::regex& words) { return std::regex_search(line.begin(), line.end(), words); };
    // Far quicker than the patterns, on a long output.
    const bool hasWord = line.find("FAIL") != std::string_view::npos || line.find("ailed") != std::string_view::npos;
    return line.size() <= longest && hasWord && holds(failure) && !holds(noFailures);
}

} // namespace

std::string_view lineThatSaysFailed(const RunEnd& end) {
    for (const std::string* text : {&end.output, &end.errors}) {
        for (std::string_view rest = *text; !rest.empty();) {
            if (const std::string_view line = takeLine(rest); saysFailed(line)) return trimmed(line);
        }
    }
    return {};
}

bool programFailed(const CheckResult& result) {
    return result.run && !wasStopped(result) && (result.run->process.exitCode != 0 || result.run->process.signal != 0);
}

std::string describeFailure(const CheckResult& result) {
    if (!result.run) return "";
    const std::string_view said = result.failingLine;
    const std::string printed = said.empty() ? "" : fmt::format("printed \"{}\"", printable(said));
    if (programFailed(result))
        return fmt::format("The program failed: it {}{}{}.", printed, said.empty() ? "" : " and ",
                           howItEnded(result.run->process));
    return said.empty() ? "" : fmt::format("The program seems to have failed: it {}.", printed);
}

std::string describeLimits(const CheckResult& result) {
    const auto cut = std::ranges::find_if(result.findings, [](const Finding& finding) {
        return finding.id == FindingId::LimitReached && !finding.isFault();
    });
    if (cut == result.findings.end()) return "";
    const SourceLine line = cut->place.line();
    return fmt::format("A limit cut a check short, first at {}:{}.", printable(line.file), line.line);
}

AllClear allClearOf(const CheckResult& result) {
    const std::string failure = describeFailure(result);
    const std::string limits = describeLimits(result);
    std::string text = "No mistake was found.";
    if (!failure.empty()) text = "No check shows why, so look at its arguments, its input and its own logic.";
    else if (!limits.empty()) text = "No mistake was found in the rest.";
    else if (!result.allowed.empty()) text = "No mistake was found but what a comment allows.";
    return {joinSentences(joinSentences(failure, limits), text), failure.empty() && limits.empty()};
}

std::string describeEnd(const CheckResult& result) {
    if (!result.run) return "The program was not run.";
    const ProcessEnd& end = result.run->process;
    std::uint64_t launches = 0;
    std::uint64_t fetches = 0;
    for (const TracedLaunch& launch : result.trace.launches) launches += launch.when.times;
    for (const TracedSite& site : result.trace.sites) fetches += site.count;
    const std::string how = wasStopped(result) ? "was stopped" : howItEnded(end);
    return fmt::format("The program {} after {} launch{} and {} texture or surface access{}.", how, launches,
                       launches == 1 ? "" : "es", fetches, fetches == 1 ? "" : "es");
}

} // namespace texelscope
