#include "cli/program_report.hpp"

#include "base/text.hpp"
#include "diagnose/wording.hpp"
#include "program/wording.hpp"

#include <fmt/format.h>

namespace texelscope {

Json checkJson(const CheckResult& result, std::span<const std::filesystem::path> scenarios) {
    const std::optional<RunEnd>& run = result.run;
    Json json{{"exit_code", run ? Json(run->process.exitCode) : Json()},
              {"signal", run && run->process.signal != 0 ? Json(run->process.signal) : Json()},
              {"output", run ? run->output : ""},
              {"error_output", run ? run->errors : ""},
              {"backend", "cpu"},
              {"findings", FindingReport(result.sources).json(result.findings)},
              {"allowed", FindingReport(result.sources).json(result.allowed)},
              {"failed", programFailed(result)},
              {"cut_short", !describeLimits(result).empty()},
              {"sites", Json::array()}};
    for (std::size_t i = 0; i < result.trace.sites.size(); ++i) {
        const TracedSite& site = result.trace.sites[i];
        const SourceLine line = site.when.place.line();
        json["sites"].push_back(
            {{"file", line.file},
             {"line", line.line},
             {"kernel", site.kernel},
             {"function", functionName(site)},
             {"count", site.count},
             {"scenario", i < scenarios.size() && !scenarios[i].empty() ? Json(scenarios[i].string()) : Json()}});
    }
    return json;
}

std::string checkText(const CheckResult& result, bool allNotes) {
    std::vector<ShownFinding> shown = outline(result.findings);
    const std::size_t hidden =
        std::erase_if(shown, [&](const ShownFinding& entry) { return !allNotes && onlyDescribes(*entry.finding); });
    const auto count = [&](Severity severity) {
        const auto entries = std::ranges::count(shown, severity, &ShownFinding::severity);
        return counted(static_cast<std::size_t>(entries), nameOf(severity));
    };
    const bool isSound = std::ranges::none_of(shown, &ShownFinding::isFault);
    const std::string failure = describeFailure(result);
    std::string text = failure.empty() || shown.empty() ? "" : fmt::format("\n{}\n", failure);
    for (const ShownFinding& entry : shown) text += "\n" + FindingReport(result.sources).text(entry);

    std::string summary = isSound ? allClearOf(result).text : describeLimits(result);
    if (!shown.empty())
        summary = joinSentences(summary, fmt::format("{}, {} and {}.", count(Severity::Error), count(Severity::Warning),
                                                     count(Severity::Note)));
    if (!result.allowed.empty())
        summary += fmt::format(" Comments allow {}.", counted(result.allowed.size(), "finding"));
    if (hidden != 0) summary += fmt::format(" --notes adds {} on the textures.", counted(hidden, "note"));
    const bool leads = isSound && !failure.empty();
    text += fmt::format("\n{} {}\n", leads ? summary : describeEnd(result), leads ? describeEnd(result) : summary);
    if (result.run)
        text += "It ran on a model, not a GPU. The texture unit is exact; the maths functions can differ in "
                "their last bits.\n";
    return text + explainHint(shown);
}

} // namespace texelscope
