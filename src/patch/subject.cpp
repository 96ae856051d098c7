#include "patch/subject.hpp"

namespace texelscope::patching {

Piece Subject::statementsAt(const SourceLine& line) const {
    const Sources& sources = result_.sources;
    const auto text = sources.texts().find(line.file);
    const Code& code = files_
                           .try_emplace(line.file, line.file, text != sources.texts().end() ? text->second : "",
                                        sources.compiledLines(line.file))
                           .first->second;
    return code.statementsAt(line.line);
}

std::optional<CallSyntax> Subject::callAt(const SourceLine& line, std::string_view prefix) const {
    const std::vector<CallSyntax> calls = callsIn(statementsAt(line), prefix);
    return calls.empty() ? std::nullopt : std::optional(calls[0]);
}

std::vector<LaunchSyntax> Subject::launchesOf(const CallSyntax& kernel) const {
    std::set<SourceLine> lines;
    for (const TracedLaunch& traced : trace().launches) lines.insert(traced.when.place.line());
    std::vector<LaunchSyntax> launches;
    for (const SourceLine& line : lines) {
        const std::optional<LaunchSyntax> launch = launchIn(statementsAt(line));
        if (launch && launch->name[0] == kernel.name[0] && launch->arguments.size() == kernel.arguments.size())
            launches.push_back(*launch);
    }
    return launches;
}

std::vector<SourceLine> misreadPitchedBlock(const Trace& trace, const ProgramFinding& finding) {
    if (!finding.isFault() || (finding.id != FindingId::CopyPitchMismatch && finding.id != FindingId::PitchIgnored))
        return {};
    for (const TracedAllocation& allocation : trace.allocations) {
        const auto isItsOrigin = [&](const Remark& remark) {
            return remark.place.lines == allocation.when.place.lines;
        };
        if (allocation.pitch != 0 && std::ranges::any_of(finding.related, isItsOrigin))
            return allocation.when.place.lines;
    }
    return {};
}

} // namespace texelscope::patching
