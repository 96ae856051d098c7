#include "program/allowances.hpp"

#include "base/text.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace texelscope {

namespace {

constexpr std::string_view allowanceMark = "texelscope: allow";

/// Where the mark's comment starts. Empty if it is in none, as in a string.
std::optional<std::size_t> commentBefore(std::string_view line, std::size_t mark) {
    bool isInString = false;
    for (std::size_t i = 0; i + 1 < mark; ++i) {
        if (line[i] == '\\') ++i;
        else if (line[i] == '"') isInString = !isInString;
        else if (!isInString && (line.substr(i, 2) == "//" || line.substr(i, 2) == "/*")) return i;
    }
    return std::nullopt;
}

std::string_view firstWordOf(std::string_view text) { return text.substr(0, text.find_first_of(" \t,:;.*(")); }

} // namespace

Allowances::Allowances(const Sources& sources) {
    for (const auto& [file, lines] : sources.files()) {
        for (std::uint32_t number = 1; number <= lines.size(); ++number) {
            if (lines[number - 1].find("texelscope:") == std::string_view::npos) continue;
            // A comment that was pasted from a page may have no-break spaces.
            const std::string plain = boost::replace_all_copy(std::string(lines[number - 1]), "\u00A0", " ");
            const std::string_view line = plain;
            const std::size_t mark = line.find(allowanceMark);
            const std::optional<std::size_t> comment =
                mark != std::string_view::npos ? commentBefore(line, mark) : std::nullopt;
            if (!comment) continue;
            const SourceLine covered{file, trimmed(line.substr(0, *comment)).empty() ? number + 1 : number};
            // Anything after the ids is the reason.
            for (std::string_view rest = trimmed(line.substr(mark + allowanceMark.size()));;) {
                const std::string_view key = firstWordOf(rest);
                add({file, number}, covered, key);
                if (!rest.substr(key.size()).starts_with(',')) break;
                rest = trimmed(rest.substr(key.size() + 1));
                if (firstWordOf(rest).find('-') == std::string_view::npos) break;
            }
        }
    }
}

void Allowances::add(const SourceLine& comment, const SourceLine& covered, std::string_view key) {
    const std::span<const FindingInfo> all = allFindingIds();
    if (const auto found = std::ranges::find(all, key, &FindingInfo::key); found != all.end()) {
        allowed_.emplace(covered, found->id);
        return;
    }
    unknown_.push_back({.id = FindingId::AllowanceUnknown,
                        .severity = Severity::Note,
                        .message = fmt::format("this comment allows \"{}\", which is no finding's id. The id stands in "
                                               "square brackets at the end of each finding",
                                               key),
                        .place = placeAt(comment)});
}

bool Allowances::allow(const Finding& finding) const {
    if (has(finding.id, Trait::StopsProgram) && finding.isFault()) return false;
    const auto covers = [&](const SourceLine& line) { return allowed_.contains({line, finding.id}); };
    return std::ranges::any_of(finding.place.lines, covers) ||
           std::ranges::any_of(finding.related, [&](const Remark& remark) {
               return (remark.role == Remark::Role::RivalAccess || remark.role == Remark::Role::EarlierWork) &&
                      covers(remark.place.line());
           });
}

} // namespace texelscope
