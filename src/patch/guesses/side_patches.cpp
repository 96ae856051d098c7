#include "patch/guesses/subject.hpp"

namespace texelscope::patching {

namespace {

bool lacksSide(const Finding& finding) {
    return (finding.hint == Hint::NeedsDevice || finding.hint == Hint::NeedsHost) && !finding.related.empty();
}

/// Puts the specifiers before the declaration of the finding's function.
std::optional<TextEdit> specified(const Subject& subject, const Finding& finding, std::string specifiers) {
    const SourceLine declared = finding.related[0].place.line();
    const Code& code = subject.codeOf(declared.file);
    const Tokens& tokens = code.tokens();
    const std::string_view name = firstToken(finding.member).text;
    const auto namesFunction = [&](std::size_t token) {
        return code.lineOf(token) == declared.line && tokens[token] == name &&
               (tokens[token + 1] == "(" || name != finding.member);
    };
    std::size_t first = 0;
    while (first < tokens.size() && !namesFunction(first)) ++first;
    if (first == tokens.size()) return std::nullopt;
    while (first > 0 && !tokens.isOneOf(first - 1, {";", "{", "}", ":"})) --first;
    if (tokens[first] == "template") first = tokens.anglePartner(first + 1) + 1;
    if (tokens[first] == "extern") first += tokens.is(first + 1, Token::Kind::Quoted) ? 2 : 1;
    return TextEdit{code.name(), code.offsetOf(first), 0, std::move(specifiers)};
}

} // namespace

/// The patch covers each such finding, since a program must compile to prove it.
void addSidePatches(const Subject& subject, const Finding& finding, Patches& patches) {
    if (!lacksSide(finding)) return;
    for (const char* forDevice : {"__device__ ", "__host__ __device__ "}) {
        Edits edits;
        for (const Finding& other : subject.findings()) {
            if (!lacksSide(other)) continue;
            const std::optional<TextEdit> edit =
                specified(subject, other, other.hint == Hint::NeedsHost ? "__host__ " : forDevice);
            if (edit && std::ranges::count(edits, *edit) == 0) edits.push_back(*edit);
        }
        const char* const side = finding.hint == Hint::NeedsHost ? "the host too" : "the device";
        if (!edits.empty())
            patches.push_back({edits.size() == 1
                                   ? fmt::format("Compile {} for {}", finding.member, side)
                                   : fmt::format("Compile {} functions for the side that calls them", edits.size()),
                               std::move(edits)});
    }
}

} // namespace texelscope::patching
