// Makes a warp's lanes end each turn of a loop together, where the loop shows which of them are active, or their order.
// A lane that skipped the rest of one turn would otherwise join the others with its next:
//
//                             call @texelscopeActiveMask()
//     br label %header   ->   br label %header

#include "compiler/passes/accesses.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

bool showsActiveLanes(const BasicBlock* block) {
    return any_of(*block, [](const Instruction& instruction) {
        const StringRef name = calleeOf(instruction);
        return name == "texelscopeActiveMask" || name == "texelscopePrint";
    });
}

bool showsOrderOfLanes(BasicBlock* block) {
    return any_of(*block, [](Instruction& instruction) {
        return instruction.isVolatile() && !all_of(accessesOf(instruction), isThreadsOwn);
    });
}

} // namespace

void joinLanesAfterEachTurn(Function& function) {
    const auto blocks = make_pointer_range(function);
    if (none_of(blocks, showsActiveLanes) && none_of(blocks, showsOrderOfLanes)) return;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    for (Loop* loop : to_vector(loops)) simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
    for (const Loop* loop : loops.getLoopsInPreorder()) {
        BasicBlock* const latch = loop->getLoopLatch();
        const auto needsJoin = [&](BasicBlock* block) {
            return showsActiveLanes(block) || (showsOrderOfLanes(block) && !dominators.dominates(block, latch));
        };
        if (latch == nullptr || none_of(loop->blocks(), needsJoin)) continue;
        IRBuilder<> builder(latch->getTerminator());
        callEmulator(builder, "texelscopeActiveMask", {}, builder.getInt32Ty());
    }
}

} // namespace texelscope::compiler
