#include "cli/sarif_report.hpp"

#include "diagnose/explanation.hpp"
#include "program/wording.hpp"

#include <fmt/format.h>
#include <regex>

namespace texelscope {

namespace {

/// SARIF reads square brackets as a link.
Json messageOf(const std::string& text) {
    static const std::regex special(R"([\[\]\\])");
    return {{"text", std::regex_replace(text, special, R"(\$&)")}};
}

std::string uriOf(const std::filesystem::path& file) {
    std::string uri = file.is_absolute() ? "file://" : "";
    for (const char letter : file.lexically_normal().generic_string()) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool isPlain = byte < 0x80 && (std::isalnum(byte) != 0 ||
                                             std::string_view("/-._~").find(letter) != std::string_view::npos);
        uri += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return uri;
}

Json locationOf(const SourceLine& line) {
    Json place{{"artifactLocation", {{"uri", uriOf(line.file)}}}};
    if (line.line != 0) place["region"] = {{"startLine", line.line}};
    return {{"physicalLocation", place}};
}

Json resultOf(const ShownFinding& shown) {
    const Finding& finding = *shown.finding;
    Json related = Json::array();
    const auto addRelated = [&](const Place& place, const std::string& text) {
        Json location = locationOf(place.line());
        location["id"] = related.size();
        location["message"] = messageOf(text);
        if (!place.lines.empty()) related.push_back(location);
    };
    for (const Remark& remark : finding.related) addRelated(remark.place, remark.message);
    for (const Finding* effect : shown.symptoms) addRelated(effect->place, "effect: " + sentencesOf(*effect));
    return {{"ruleId", keyOf(finding.id)},
            {"level", nameOf(shown.severity())},
            {"message", messageOf(sentencesOf(finding) + (finding.advice.empty() ? "" : "\n" + finding.advice))},
            {"locations", Json::array({locationOf(finding.place.line())})},
            {"relatedLocations", related}};
}

} // namespace

Json checkSarif(const CheckResult& result) {
    Json results = Json::array();
    std::set<FindingId> ids;
    for (const ShownFinding& shown : outline(result.findings)) {
        if (onlyDescribes(*shown.finding)) continue;
        results.push_back(resultOf(shown));
        ids.insert(shown.finding->id);
    }
    for (const Finding& finding : result.allowed) {
        results.push_back(resultOf({&finding}));
        results.back()["suppressions"] = Json::array({{{"kind", "inSource"}}});
        ids.insert(finding.id);
    }
    Json rules = Json::array();
    for (const FindingId id : ids) {
        const Explanation page = explain(id);
        rules.push_back({{"id", keyOf(id)},
                         {"shortDescription", {{"text", page.title}}},
                         {"fullDescription", {{"text", page.what}}},
                         {"help", {{"text", page.why + "\n\n" + page.cure}}}});
    }
    Json invocation{{"executionSuccessful", true}};
    if (const std::string failure = describeFailure(result); !failure.empty())
        invocation["toolExecutionNotifications"] =
            Json::array({{{"level", "warning"}, {"message", messageOf(failure)}}});
    const Json run{{"tool", {{"driver", {{"name", "Texelscope"}, {"rules", rules}}}}},
                   {"invocations", Json::array({invocation})},
                   {"results", results}};
    return {{"version", "2.1.0"}, {"runs", Json::array({run})}};
}

} // namespace texelscope
