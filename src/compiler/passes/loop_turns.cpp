// Makes a warp's lanes end each turn of a loop together, where the loop shows which of them are active. A lane that
// skipped the rest of one turn would otherwise join the others with its next:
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

} // namespace

void joinLanesAfterEachTurn(Function& function) {
    if (none_of(make_pointer_range(function), showsActiveLanes)) return;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    for (Loop* loop : to_vector(loops)) simplifyLoop(loop, &dominators, &loops, nullptr, nullptr, nullptr, false);
    for (const Loop* loop : loops.getLoopsInPreorder()) {
        if (loop->getLoopLatch() == nullptr || none_of(loop->blocks(), showsActiveLanes)) continue;
        IRBuilder<> builder(loop->getLoopLatch()->getTerminator());
        callEmulator(builder, "texelscopeActiveMask", {}, builder.getInt32Ty());
    }
}

} // namespace texelscope::compiler
