// A first value for a sum.

#include "patch/assignments.hpp"
#include "patch/expressions.hpp"
#include "patch/guesses/subject.hpp"

#include <fmt/format.h>

namespace texelscope::patching {

namespace {

/// Whether the sum is used in a loop that began after its declaration, and so may have to start again in each turn.
bool isUsedInLoop(const Piece& scope, const Piece& accumulation, std::string_view name) {
    for (std::size_t i = accumulation.end - scope.first; i < scope.size(); ++i) {
        const Piece use = scope.part(i, i + 1);
        if (scope[i] != name) continue;
        const auto addsToo = [&](const Assignment& other) { return other.target[0] == name && accumulationOf(other); };
        if (std::ranges::any_of(assignmentsIn(scope.code->statementAround(use.first)), addsToo)) continue;
        const std::vector<Piece> loops = loopsAround(use);
        if (std::ranges::any_of(
                loops, [&](const Piece& body) { return body.first > scope.first && body.contains(accumulation); }))
            return true;
    }
    return false;
}

void addFirstValue(const Piece& declaration, const std::string& name, Patches& patches) {
    const Code& code = *declaration.code;
    const Tokens& tokens = code.tokens();
    std::size_t at = declaration.first;
    while (at < declaration.end && tokens[at] != name) ++at;
    std::size_t end = at + 1;
    while (tokens[end] == "[") end = tokens.partner(end) + 1;
    if (at == declaration.end || !tokens.isOneOf(end, {";", ","})) return;

    const Piece scope{&code, end, code.blockAround(at).end};
    std::size_t use = scope.first;
    while (use < scope.end && tokens[use] != name) ++use;
    for (const Assignment& first :
         use < scope.end ? assignmentsIn(code.statementAround(use)) : std::vector<Assignment>()) {
        const std::optional<Accumulation> sum = accumulationOf(first);
        const bool isWhole = first.target.size() == 1;
        const bool multiplies = sum && sum->operation == "*" && isWhole;
        if (!sum || first.target[0] != name ||
            (!multiplies && sum->operation != "+" && sum->operation != "|" && sum->operation != "^"))
            continue;
        const Piece declarator{&code, at, end};
        patches.push_back({.label = fmt::format("Start {} at {}", name, multiplies ? 1 : 0),
                           .edits = {declarator.replacedBy(fmt::format("{} = {}", declarator.text(),
                                                                       multiplies ? "1"
                                                                       : isWhole  ? "0"
                                                                                  : "{}"))},
                           .followUp = isUsedInLoop(scope, first.whole, name)
                                           ? "It may have to start again in each turn of the loop."
                                           : "",
                           .setsOnlyUnset = true});
    }
}

void addMemset(const Piece& use, const Piece& allocation, Patches& patches) {
    if (!use.holds("atomicAdd") && !use.holds("atomicSub") && !use.holds("atomicInc") && !use.holds("atomicOr")) return;
    for (const CallSyntax& call : callsIn(allocation, "cudaMalloc")) {
        if (call.name[0] != "cudaMalloc" || call.arguments.size() != 2) continue;
        const std::string pointer = bareOperand(call.arguments[0]).text();
        patches.push_back(
            {fmt::format("Clear {} before it is added to", pointer),
             {call.whole.followedBy(fmt::format("cudaMemset({}, 0, {});", pointer, call.arguments[1].text()))}});
    }
}

} // namespace

void addStartPatches(const Subject& subject, const Finding& finding, Patches& patches) {
    const Remark* const origin = remarkOf(finding, Remark::Role::Origin);
    const Piece made = origin != nullptr ? subject.statementsAt(origin->place.line()) : Piece();
    if (made.size() == 0) return;
    if (finding.id == FindingId::ValueUnset) addFirstValue(made, finding.member, patches);
    if (finding.hint == Hint::NeedsClearing) addMemset(subject.statementsAt(finding.place.line()), made, patches);
}

} // namespace texelscope::patching
