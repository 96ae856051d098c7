#include "patch/guesses/subject.hpp"

namespace texelscope::patching {

void addSidePatches(const Subject& subject, const Finding& finding, Patches& patches) {
    if ((finding.hint != Hint::NeedsDevice && finding.hint != Hint::NeedsHost) || finding.related.empty()) return;
    const Piece declaration = subject.statementsAt(finding.related[0].place.line());
    std::size_t first = declaration.first;
    if (declaration.size() == 0) return;
    const Code& code = *declaration.code;
    const Tokens& tokens = code.tokens();
    while (first < declaration.end && tokens[first] != finding.member) ++first;
    if (first == declaration.end) return;
    while (first > 0 && !tokens.isOneOf(first - 1, {";", "{", "}", ":"})) --first;
    if (tokens[first] == "template") first = tokens.anglePartner(first + 1) + 1;
    if (tokens[first] == "extern") first += tokens.is(first + 1, Token::Kind::Quoted) ? 2 : 1;
    const auto add = [&](std::string label, std::string specifiers) {
        patches.push_back({std::move(label), {{code.name(), code.offsetOf(first), 0, std::move(specifiers)}}});
    };
    if (finding.hint == Hint::NeedsHost) {
        add(fmt::format("Compile {} for the host too", finding.member), "__host__ ");
        return;
    }
    for (const char* specifiers : {"__device__ ", "__host__ __device__ "})
        add(fmt::format("Compile {} for the device", finding.member), specifiers);
}

} // namespace texelscope::patching
