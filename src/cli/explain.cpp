#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "diagnose/explanation.hpp"

#include <fmt/ranges.h>

namespace texelscope {
namespace {

constexpr std::size_t pageColumns = 80;

std::string wrappedParagraph(std::string_view paragraph) {
    std::string text;
    std::string line = " ";
    for (const std::string_view word : split(paragraph, ' ')) {
        if (line.size() > 1 && line.size() + 1 + word.size() > pageColumns) text += std::exchange(line, " ") + '\n';
        line += fmt::format(" {}", word);
    }
    return text + line + '\n';
}

std::string indentedExample(std::string_view code) {
    std::string text;
    for (const std::string_view line : split(code, '\n')) text += line.empty() ? "\n" : fmt::format("  {}\n", line);
    return text;
}

std::vector<std::string_view> relatedKeys(const Explanation& page) {
    std::vector<std::string_view> keys;
    keys.reserve(page.related.size());
    for (const FindingId id : page.related) keys.push_back(keyOf(id));
    return keys;
}

std::string explanationText(const Explanation& page) {
    std::string text =
        fmt::format("{} [{}]\n\nWhat happens\n{}\nWhy\n{}\nWhat to do\n{}\nWrong\n{}\nRight\n{}\n", page.title,
                    keyOf(page.id), wrappedParagraph(page.what), wrappedParagraph(page.why),
                    wrappedParagraph(page.cure), indentedExample(page.wrong), indentedExample(page.right));
    if (!page.preset.empty()) text += fmt::format("See it happen: texelscope preset:{}\n", page.preset);
    return text + fmt::format("Related: {}\n", fmt::join(relatedKeys(page), ", "));
}

Json explanationJson(const Explanation& page) {
    return {{"id", keyOf(page.id)},        {"title", page.title},
            {"what", page.what},           {"why", page.why},
            {"cure", page.cure},           {"wrong", page.wrong},
            {"right", page.right},         {"preset", page.preset.empty() ? Json() : Json(page.preset)},
            {"related", relatedKeys(page)}};
}

} // namespace

int explainCommand(const std::string& id, bool json) {
    if (!id.empty()) {
        const Explanation page = explain(findingIdCalled(id));
        if (json) printJson(explanationJson(page));
        else fmt::print("{}", explanationText(page));
        return exitClean;
    }
    std::vector<FindingInfo> findings(allFindingIds().begin(), allFindingIds().end());
    std::ranges::sort(findings, {}, &FindingInfo::key);
    for (const FindingInfo& finding : findings) {
        const Explanation page = explain(finding.id);
        if (json) printJson(explanationJson(page));
        else fmt::print("{:<26} {}\n", finding.key, page.title);
    }
    return exitClean;
}

} // namespace texelscope
