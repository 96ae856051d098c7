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

} // namespace texelscope::patching
