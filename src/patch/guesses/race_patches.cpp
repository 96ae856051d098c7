// Barriers, atomics and fences.

#include "patch/assignments.hpp"
#include "patch/expressions.hpp"
#include "patch/guesses/subject.hpp"

#include <fmt/format.h>

namespace texelscope::patching {

namespace {

constexpr const char* barrierLabel = "Add __syncthreads()";
constexpr std::string_view barrierCall = "__syncthreads();";

/// After the last statement of each loop around both accesses, the innermost first.
Edits barriersAtLoopEnds(const Piece& earlier, const Piece& later) {
    Edits edits;
    for (const Piece& body : loopsAround(later)) {
        if (body.contains(earlier))
            edits.push_back(body.part(body.size() - 2, body.size() - 1).followedBy(barrierCall));
    }
    return edits;
}

void addBarrier(const Piece& earlier, Piece statement, const Finding& finding, Patches& patches) {
    const std::optional<CallSyntax> kernel = statement.code->functionAround(statement.first);
    if (!kernel) return;
    const Edits atLoopEnds = barriersAtLoopEnds(earlier, statement);
    const auto addAtLoopEnds = [&] {
        for (const TextEdit& edit : atLoopEnds) patches.push_back({barrierLabel, {edit}});
    };
    if (finding.hint == Hint::NeedsBarrierInLoop) addAtLoopEnds();
    if (statement[statement.size() - 1] == ";" && statement[0] == "for") {
        patches.push_back({barrierLabel, {statement.followedBy(barrierCall)}});
        // A loop with no braces gets them.
        const std::size_t close = statement.code->tokens().partner(statement.first + 1);
        const TextEdit opening = Piece{statement.code, close, close + 1}.replacedBy(") {");
        const bool isOneLine = statement.code->lineOf(close) == statement.code->lineOf(statement.end - 1);
        patches.push_back(
            {barrierLabel,
             {opening, isOneLine
                           ? statement.part(statement.size() - 1, statement.size()).replacedBy("; __syncthreads(); }")
                           : statement.followedBy("    __syncthreads();\n}")}});
    }
    // Not all threads come into an `if`, so the blocks around the access are tried in turn.
    while (statement.first > kernel->whole.first) {
        patches.push_back({barrierLabel, {statement.precededBy(barrierCall)}});
        if (!atLoopEnds.empty()) patches.push_back({barrierLabel, {statement.precededBy(barrierCall), atLoopEnds[0]}});
        const Piece block = statement.code->blockAround(statement.first);
        if (block.end == kernel->whole.end) break;
        statement = statement.code->statementAround(block.first);
    }
}

/// `if (c) a[i] += a[j];` reads into a variable, waits, and only then writes.
void addTemporary(const Assignment& assignment, Patches& patches) {
    const Code& code = *assignment.target.code;
    const std::optional<std::string> type = elementTypeOf(assignment.target.part(0, 1));
    if (!assignment.value || !type) return;
    std::string name = "value";
    for (int number = 2; code.whole().holds(name); ++number) name = fmt::format("value{}", number);

    Piece statement = code.statementAround(assignment.target.first);
    if (const Piece block = code.blockAround(statement.first); block.size() == statement.size() + 2) {
        if (const Piece head = code.statementAround(block.first); head[0] == "if") statement = head;
    }
    const Piece guard{&code, statement.first, code.tokens().partner(statement.first + 1) + 1};
    if (statement[0] != "if" && statement.first != assignment.target.first) return;
    const std::string read = statement[0] == "if" ? fmt::format("{0} {1}{{}};\n{2} {1} = {3};", *type, name,
                                                                guard.text(), assignment.value->text())
                                                  : fmt::format("const auto {} = {};", name, assignment.value->text());
    const Edits edits{statement.precededBy(fmt::format("{}\n{}", read, barrierCall)),
                      assignment.value->replacedBy(name)};
    const char* const label = "Read into a variable, and write after a barrier";
    patches.push_back({label, edits});
    for (const TextEdit& atEnd : barriersAtLoopEnds(statement, statement))
        patches.push_back({label, {edits[0], edits[1], atEnd}});
}

/// The axes of threadIdx that a piece is worked out from, other than through memory.
std::set<std::string_view> threadAxesOf(const Piece& piece, bool throughMemory, int depth = 0) {
    constexpr int deepest = 8;
    std::set<std::string_view> axes;
    for (std::size_t i = 0; i < piece.size() && depth < deepest; ++i) {
        const Piece name = piece.part(i, i + 1);
        if (!throughMemory && (piece[i + 1] == "[" || piece[i].starts_with("tex") || piece[i] == "__ldg")) return {};
        if (piece[i] == "threadIdx") axes.insert(piece[i + 2]);
        else if (const auto definition = name.isName() && piece[i - 1] != "." ? definitionOf(name) : std::nullopt)
            axes.merge(threadAxesOf(*definition, throughMemory, depth + 1));
    }
    return axes;
}

/// An atomic would hide an index that is wrong, so it is sure only where threads are evidently meant to share a place.
bool isMeantToBeShared(const Assignment& update) {
    const Piece& target = update.target;
    const std::set<std::string_view> own = threadAxesOf(target.part(1, target.size()), false);
    if (own.empty() || !update.value) return own.empty();
    const std::optional<Piece> type = declaredType(target.code->before(target.first), (*update.value)[0]);
    const bool addsBlocksShare = type && type->code->statementAround(type->first).holds("__shared__");
    return addsBlocksShare || threadAxesOf(*update.value, true).size() > own.size();
}

void addAtomic(const Assignment& assignment, Patches& patches) {
    const std::optional<Accumulation> sum = accumulationOf(assignment);
    static const std::map<std::string_view, std::string_view> atomics{{"+", "atomicAdd"},   {"|", "atomicOr"},
                                                                      {"&", "atomicAnd"},   {"^", "atomicXor"},
                                                                      {"max", "atomicMax"}, {"min", "atomicMin"}};
    if (!sum || !atomics.contains(sum->operation)) return;
    const Piece target = withoutParentheses(assignment.target);
    const std::string address =
        target[0] == "*" ? withoutParentheses(target.part(1, target.size())).text() : "&" + target.text();
    const std::string_view atomic = atomics.at(sum->operation);
    Patch patch{fmt::format("Use {}", atomic),
                {sum->whole.replacedBy(fmt::format("{}({}, {})", atomic, address, sum->operand))}};
    if (!isMeantToBeShared(assignment))
        patch.followUp =
            "That is right if several threads are meant to change one element. If not, the index is wrong.";
    patches.push_back(std::move(patch));
}

} // namespace

void addRacePatches(const Subject& subject, const Finding& finding, Patches& patches) {
    const Remark* const rival = remarkOf(finding, Remark::Role::RivalAccess);
    if (rival == nullptr || (finding.id != FindingId::SharedRace && finding.id != FindingId::GlobalRace)) return;
    const Piece own = subject.statementsAt(finding.place.line());
    const Piece other = subject.statementsAt(rival->place.line());
    if (own.size() == 0 || other.size() == 0) return;
    if (finding.hint == Hint::NeedsFence)
        patches.push_back({"Add __threadfence()", {other.followedBy("__threadfence();")}});
    if (finding.hint == Hint::NeedsBarrier || finding.hint == Hint::NeedsBarrierInLoop) {
        const bool isLater = rival->place.line() < finding.place.line();
        addBarrier(isLater ? other : own, isLater ? own : other, finding, patches);
    }
    for (const Assignment& assignment : assignmentsIn(own)) {
        if (finding.hint == Hint::NeedsAtomic) addAtomic(assignment, patches);
        if (finding.hint == Hint::NeedsTemporary || finding.hint == Hint::NeedsBarrierInLoop)
            addTemporary(assignment, patches);
    }
}

} // namespace texelscope::patching
