// Tells where a thread is: each function that it enters and leaves, each line, and each turn of a loop.
//
//                                 probe(Line, 12)
//     %i = load ..., line 12  ->  %i = load ...

#include "compiler/probes/probes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

std::pair<unsigned, unsigned> positionOf(const DebugLoc& location) {
    return location ? std::pair(location.getLine(), location.getCol()) : std::pair(0U, 0U);
}

/// The `++i` of a for loop, which is written above the body that it follows.
bool isIncrement(const BasicBlock& latch, const Loop& loop) {
    const auto first = find_if(latch, [](const Instruction& instruction) { return bool(instruction.getDebugLoc()); });
    return &latch != loop.getHeader() && first != latch.end() && latch.getSingleSuccessor() != nullptr &&
           any_of(predecessors(&latch), [&](const BasicBlock* before) {
               return positionOf(first->getDebugLoc()) < positionOf(before->getTerminator()->getDebugLoc());
           });
}

struct LoopProbe {
    ProbeKind kind{};
    const Loop* loop = nullptr;
};

SmallVector<LoopProbe> probesOnEdge(const BasicBlock* from, const BasicBlock* to, const LoopInfo& loops) {
    SmallVector<LoopProbe> found;
    for (const Loop* loop = loops.getLoopFor(from); loop != nullptr && !loop->contains(to);
         loop = loop->getParentLoop()) {
        const bool isTest = positionOf(from->getTerminator()->getDebugLoc()) == positionOf(loop->getStartLoc());
        found.push_back({isTest ? ProbeKind::LoopEndAtTest : ProbeKind::LoopEnd, loop});
    }
    if (loops.isLoopHeader(to))
        found.push_back(
            {loops.getLoopFor(to)->contains(from) ? ProbeKind::LoopTurn : ProbeKind::LoopBegin, loops.getLoopFor(to)});
    return found;
}

void addLoopProbes(Function& function, Probes& probes) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    DenseMap<const Loop*, DebugLoc> starts;
    for (const Loop* loop : loops.getLoopsInPreorder()) starts[loop] = loop->getStartLoc();
    struct Edge {
        BasicBlock* from;
        unsigned successor;
        SmallVector<LoopProbe> probes;
        bool startsTurn; ///< the whole of `from` belongs to the next turn
    };
    std::vector<Edge> edges;
    for (BasicBlock& block : function) {
        for (const auto [index, next] : enumerate(successors(&block))) {
            const SmallVector<LoopProbe> found = probesOnEdge(&block, next, loops);
            if (found.empty()) continue;
            edges.push_back({&block, static_cast<unsigned>(index), found,
                             found[0].kind == ProbeKind::LoopTurn && isIncrement(block, *found[0].loop)});
        }
    }
    for (const Edge& edge : edges) {
        Instruction* place = edge.from->getTerminator();
        if (edge.startsTurn) {
            place = &*edge.from->getFirstInsertionPt();
        } else if (place->getNumSuccessors() > 1) {
            BasicBlock* const between = SplitCriticalEdge(place, edge.successor);
            place = &*(between != nullptr ? between : place->getSuccessor(edge.successor))->getFirstInsertionPt();
        }
        IRBuilder<> builder(place);
        for (const auto& [kind, loop] : edge.probes) probes.add(builder, kind, starts[loop].get());
    }
}

void addLineProbes(BasicBlock& block, Probes& probes) {
    const DILocation* last = nullptr;
    for (Instruction& instruction : make_early_inc_range(make_range(block.getFirstInsertionPt(), block.end()))) {
        const DILocation* const location = instruction.getDebugLoc().get();
        const auto* const hint = dyn_cast<IntrinsicInst>(&instruction);
        if (location == nullptr || location->getLine() == 0 ||
            (hint != nullptr && hint->isAssumeLikeIntrinsic() && !isa<AssumeInst>(hint)) ||
            !probes.isUsers(location->getFile()) ||
            (last != nullptr && last->getLine() == location->getLine() && last->getFile() == location->getFile()))
            continue;
        IRBuilder<> builder(&instruction);
        probes.add(builder, ProbeKind::Line, last = location);
    }
}

} // namespace

void addFlowProbes(Function& function, Probes& probes) {
    for (BasicBlock& block : function) {
        addLineProbes(block, probes);
        if (!isa<ReturnInst>(block.getTerminator())) continue;
        IRBuilder<> builder(block.getTerminator());
        probes.add(builder, ProbeKind::Leave, nullptr);
    }
    addLoopProbes(function, probes);
    DISubprogram* const source = function.getSubprogram();
    const DILocation* const head = DILocation::get(function.getContext(), source->getLine(), 0, source);
    IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    probes.add(builder, ProbeKind::Enter, head, {.subject = probes.addFunction(source->getName())});
}

} // namespace texelscope::compiler
