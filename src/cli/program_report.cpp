#include "cli/program_report.hpp"

#include "base/text.hpp"
#include "program/wording.hpp"

#include <fmt/ranges.h>

namespace texelscope {

namespace {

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

std::string fixText(std::string_view raw) {
    const std::string fix = printableLines(raw);
    if (fix.find('\n') == std::string_view::npos) return fmt::format("  fix: {}\n", fix);
    return fmt::format("  write instead:\n      {}\n", fmt::join(split(fix, '\n'), "\n      "));
}

std::string findingText(const ProgramFinding& finding, const Sources& sources) {
    const SourceLine line = finding.place.line();
    if (finding.cause)
        return fmt::format("  effect at {}: {} [{}]\n", placeText(line), sentencesOf(finding), keyOf(finding.id));
    std::string text = fmt::format("\n{}: {}: {} [{}]\n{}", placeText(line), nameOf(finding.severity),
                                   sentencesOf(finding), keyOf(finding.id), excerpt(sources, line));
    if (finding.threads) text += threadsText(*finding.threads);
    if (finding.times > 1 && finding.isFault())
        text += fmt::format("  it happens in {} {}\n", finding.times, finding.threads ? "launches" : "calls");
    for (const Remark& remark : finding.related)
        text += fmt::format("  {}: {}\n{}", placeText(remark.place.line()), printable(remark.message),
                            remark.place.line() != line ? excerpt(sources, remark.place.line()) : "");
    return finding.fix.empty() ? text : text + fixText(finding.fix);
}

Json lineJson(const SourceLine& line, const std::string& message) {
    return {{"file", line.file}, {"line", line.line}, {"message", message}};
}

Json findingJson(const ProgramFinding& finding) {
    Json json{{"id", keyOf(finding.id)}, {"severity", nameOf(finding.severity)}};
    json.update(lineJson(finding.place.line(), finding.message));
    json["fix"] = finding.fix.empty() ? Json() : Json(finding.fix);
    json["related"] = Json::array();
    for (const Remark& remark : finding.related)
        json["related"].push_back(lineJson(remark.place.line(), remark.message));
    json["cause"] = finding.cause ? Json(keyOf(*finding.cause)) : Json();
    json["times"] = finding.times;
    json["threads"] = nullptr;
    if (const auto& threads = finding.threads)
        json["threads"] = {{"kernel", threads->kernel},
                           {"block", threads->block},
                           {"thread", threads->thread},
                           {"count", threads->count != 0 ? Json(threads->count) : Json()}};
    return json;
}

} // namespace

Json checkJson(const CheckResult& result, std::span<const std::filesystem::path> scenarios) {
    const std::optional<RunEnd>& run = result.run;
    Json json{{"exit_code", run ? Json(run->process.exitCode) : Json()},
              {"signal", run && run->process.signal != 0 ? Json(run->process.signal) : Json()},
              {"output", run ? run->output : ""},
              {"error_output", run ? run->errors : ""},
              {"backend", "cpu"},
              {"findings", Json::array()},
              {"sites", Json::array()}};
    for (const ProgramFinding& finding : result.findings) json["findings"].push_back(findingJson(finding));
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
    std::string text;
    std::array<std::size_t, 3> shown{};
    std::size_t hidden = 0;
    std::optional<FindingId> first;
    for (const ProgramFinding& finding : result.findings) {
        if (!allNotes && !finding.cause && onlyDescribes(finding)) {
            ++hidden;
            continue;
        }
        text += findingText(finding, result.sources);
        if (!finding.cause) ++shown[static_cast<std::size_t>(finding.severity)];
        if (!first) first = finding.id;
    }
    text += fmt::format("\n{} ", describeEnd(result));
    text += first ? fmt::format("{}, {} and {}", counted(shown[0], "error"), counted(shown[1], "warning"),
                                counted(shown[2], "note"))
                  : "No mistake was found";
    text += hidden != 0 ? fmt::format("; --notes adds {} on the textures.\n", counted(hidden, "note")) : ".\n";
    if (result.run)
        text += "It ran on a model, not a GPU. The texture unit is exact; the program's own arithmetic is this "
                "processor's, and can differ in its last bits.\n";
    if (first)
        text += fmt::format("Each [id] has a page with a wrong and a right example: texelscope explain {}\n",
                            keyOf(*first));
    return text;
}

} // namespace texelscope
