#include "patch/guesses/subject.hpp"

namespace texelscope::patching {

const Code& Subject::codeOf(const std::string& file) const {
    const Sources& sources = result_.sources;
    const auto text = sources.texts().find(file);
    return files_.try_emplace(file, file, text != sources.texts().end() ? text->second : "", sources.skippedLines(file))
        .first->second;
}

Piece Subject::statementsAt(const SourceLine& line) const { return codeOf(line.file).statementsAt(line.line); }

std::optional<CallSyntax> Subject::callAt(const SourceLine& line, std::string_view prefix) const {
    const std::vector<CallSyntax> calls = callsIn(statementsAt(line), prefix);
    return calls.empty() ? std::nullopt : std::optional(calls[0]);
}

std::vector<LaunchSyntax> Subject::launchesOf(const CallSyntax& kernel) const {
    std::vector<LaunchSyntax> launches;
    for (const auto& [file, text] : result_.sources.texts()) {
        const Code& code = codeOf(file);
        for (std::size_t i = 0; i < code.tokens().size(); ++i) {
            if (code.tokens()[i] != kernel.name[0]) continue;
            const std::optional<LaunchSyntax> launch = launchIn({&code, i, std::max(i, code.statementAround(i).end)});
            if (launch && launch->name.first == i && launch->arguments.size() == kernel.arguments.size())
                launches.push_back(*launch);
        }
    }
    return launches;
}

const Remark* remarkOf(const Finding& finding, Remark::Role role) {
    const auto found = std::ranges::find(finding.related, role, &Remark::role);
    return found != finding.related.end() ? &*found : nullptr;
}

std::vector<SourceLine> misreadPitchedBlock(const Trace& trace, const Finding& finding) {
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
