#include "compiler/lockstep/lockstep.hpp"

#include "compiler/lockstep/steps.hpp"
#include "compiler/passes/marks.hpp"
#include "compiler/probes/probes.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

SmallPtrSet<const Function*, 8> recursiveFunctions(Module& module) {
    SmallPtrSet<const Function*, 8> found;
    const CallGraph calls(module);
    for (auto cycle = scc_begin(&calls); !cycle.isAtEnd(); ++cycle) {
        for (const CallGraphNode* node : cycle.hasCycle() ? ArrayRef(*cycle) : ArrayRef<CallGraphNode*>())
            found.insert(node->getFunction());
    }
    return found;
}

std::uint64_t localBytes(const Function& function) {
    std::uint64_t bytes = 0;
    for (const Instruction& instruction : instructions(function)) {
        if (const auto* const variable = dyn_cast<AllocaInst>(&instruction))
            bytes += function.getDataLayout().getTypeAllocSize(variable->getAllocatedType());
    }
    return bytes;
}

/// The optimizer would otherwise work out a maths function whose arguments unrolling has made known, in its own way.
void keepLibraryCalls(Function& function) {
    for (Instruction& instruction : instructions(function)) {
        if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction))
            cast<CallInst>(instruction).addFnAttr(Attribute::NoBuiltin);
    }
}

/// Returns false if it has too much local memory.
bool prepare(Function& thread, Optimizer& optimizer) {
    dropStepProbes(thread);
    giveUpAtOthers(thread);
    splitCopies(thread);
    replaceCheckedAccesses(thread);
    optimizer.run(thread, "sroa,early-cse");
    optimizer.run(thread, tidying);
    keepLibraryCalls(thread);
    // An array that is only indexed by short loops becomes registers.
    if (localBytes(thread) != 0)
        optimizer.run(thread, "loop(loop-rotate,indvars,loop-unroll-full),sroa,instcombine<no-verify-fixpoint>");
    splitCopies(thread);
    giveUpAtOthers(thread);
    replaceBranchesThatGiveUp(thread);
    markUpdates(thread);
    giveNansGpuBits(thread);
    optimizer.run(thread, "lower-switch,fix-irreducible,loop-simplify,lcssa");
    return localBytes(thread) <= texelscope_rt::mostLocalBytesInLockstep;
}

} // namespace

Function* declareLockstep(const KernelEntry& kernel) {
    IRBuilder<> builder(kernel.function->getContext());
    return Function::Create(
        FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getPtrTy(), builder.getInt32Ty()}, false),
        GlobalValue::ExternalLinkage, kernel.symbol + ".warp", kernel.function->getParent());
}

void defineLockstep(Module& module, const std::vector<KernelEntry>& kernels, StringRef processor,
                    Optimizer& optimizer) {
    const SmallPtrSet<const Function*, 8> recursive = recursiveFunctions(module);
    for (const KernelEntry& kernel : kernels) {
        Function& warp = *kernel.lockstep;
        Function* const thread = processor.empty() ? nullptr : flattenedCopy(*kernel.function, recursive);
        if (thread != nullptr && prepare(*thread, optimizer)) {
            warp.setLinkage(GlobalValue::InternalLinkage);
            warp.addFnAttrs(AttrBuilder(module.getContext(), thread->getAttributes().getFnAttrs()));
            warp.addFnAttr("target-cpu", processor);
            warp.addFnAttr("prefer-vector-width", "512");
            warp.removeFnAttr(Attribute::Memory);
            warp.removeFnAttr(marks::kernel);
            widen(*thread, warp);
            optimizer.run(warp, "instsimplify,early-cse,simplifycfg<no-speculate-blocks>,loop-mssa(licm),adce");
        } else {
            warp.replaceAllUsesWith(Constant::getNullValue(warp.getType()));
            warp.eraseFromParent();
        }
        if (thread != nullptr) thread->eraseFromParent();
    }
}

} // namespace texelscope::compiler
