// Makes one function of all that a thread runs, and cuts it off wherever a warp in lockstep would not go on:
//
//     br %outside, label %report, label %next
//   report:                                          ->    call @lockstep.give-up-if(%outside)
//     call @texelscopeOutsideArray(...)

#include "compiler/lockstep/steps.hpp"

#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

/// The warp's own accesses check themselves, and no thread hands anything on without giving up.
bool isNeedlessHook(const Instruction& instruction) {
    const StringRef name = calleeOf(instruction);
    return name.starts_with("texelscopeRead") || name.starts_with("texelscopeWrite") || name == "texelscopeAcquire";
}

void takeThreadIndexFromWarp(Function& function) {
    GlobalVariable* const builtIn = function.getParent()->getNamedGlobal("texelscope_threadIdx");
    if (builtIn == nullptr) return;
    convertUsersOfConstantsToInstructions(builtIn, &function);
    IRBuilder<> builder(&function.getEntryBlock().front());
    Type* const number = builder.getInt32Ty();
    Value* const own = builder.CreateAlloca(ArrayType::get(number, 3));
    builder.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    for (unsigned axis = 0; axis < 3; ++axis) {
        CallInst* const index = builder.CreateCall(
            function.getParent()->getOrInsertFunction(stand_ins::threadIndex, number, number), builder.getInt32(axis));
        index->setDoesNotAccessMemory();
        index->setDoesNotThrow();
        index->addFnAttr(Attribute::WillReturn);
        builder.CreateStore(index, builder.CreateConstGEP1_32(number, own, axis));
    }
    for (Instruction& instruction : instructions(function)) instruction.replaceUsesOfWith(builtIn, own);
}

/// Beside a lane's own variable lies the next lane's.
void giveUpOutsideVariables(const Access& access) {
    SmallVector<const Value*> variables;
    getUnderlyingObjects(access.pointer, variables, nullptr, 0);
    if (!isThreadsOwn(access) || none_of(variables, IsaPred<AllocaInst>)) return;
    IRBuilder<> builder(access.before);
    Value* const bytes = builder.CreateZExt(access.bytes, builder.getInt64Ty());
    Value* fits = builder.CreateIsNull(bytes);
    for (const Value* variable : variables) {
        std::uint64_t size = 0;
        getObjectSize(variable, size, access.before->getDataLayout(), nullptr);
        Value* const offset = offsetIn(builder, access.pointer, const_cast<Value*>(variable));
        fits = builder.CreateOr(fits, fitsIn(builder, offset, bytes, size));
    }
    callEmulator(builder, stand_ins::giveUpIf, {builder.CreateNot(fits)});
}

bool givesUp(const BasicBlock& block) { return isa<UnreachableInst>(block.getTerminator()); }

} // namespace

Function* flattenedCopy(Function& entry, const SmallPtrSetImpl<const Function*>& recursive) {
    ValueToValueMapTy copies;
    Function* const copy = CloneFunction(&entry, copies);
    SmallVector<CallBase*> calls;
    DenseSet<std::pair<const Instruction*, const Value*>> guarded;
    for (Instruction& instruction : instructions(*copy)) {
        if (auto* const call = dyn_cast<CallBase>(&instruction)) calls.push_back(call);
        for (const Access& access : accessesOf(instruction)) {
            if (isa_and_nonnull<AllocaInst>(onlyObjectOf(access.pointer)))
                guarded.insert({&instruction, access.pointer});
        }
    }
    unsigned size = copy->getInstructionCount();
    while (!calls.empty() && size <= mostInstructionsToOptimize) {
        CallBase& call = *calls.pop_back_val();
        const Function* const callee = call.getCalledFunction();
        if (callee == nullptr || callee->isDeclaration() || callee->isInterposable() || recursive.contains(callee))
            continue;
        size += callee->getInstructionCount();
        InlineFunctionInfo inlined;
        if (InlineFunction(call, inlined, false, nullptr, false).isSuccess())
            append_range(calls, inlined.InlinedCallSites);
    }
    if (size > mostInstructionsToOptimize) {
        copy->eraseFromParent();
        return nullptr;
    }
    for (Instruction& instruction : make_early_inc_range(instructions(*copy))) {
        for (const Access& access : accessesOf(instruction)) {
            if (!guarded.contains({&instruction, access.pointer})) giveUpOutsideVariables(access);
        }
        if (isNeedlessHook(instruction)) instruction.eraseFromParent();
    }
    takeThreadIndexFromWarp(*copy);
    return copy;
}

void giveUpAtOthers(Function& function) {
    for (BasicBlock& block : function) {
        const auto other = find_if_not(block, canWiden);
        if (other == block.end()) continue;
        // With no call, the optimizer would take it that no thread comes here.
        Instruction& cut = isa<PHINode>(*other) ? *block.getFirstNonPHIIt() : *other;
        IRBuilder<> builder(&cut);
        callEmulator(builder, "texelscopeLockstepGiveUp");
        changeToUnreachable(&cut);
    }
    removeUnreachableBlocks(function);
}

void replaceBranchesThatGiveUp(Function& function) {
    for (BasicBlock& block : function) {
        auto* const branch = dyn_cast<BranchInst>(block.getTerminator());
        if (branch == nullptr || branch->isUnconditional()) continue;
        const unsigned side = givesUp(*branch->getSuccessor(0)) ? 0 : 1;
        if (!givesUp(*branch->getSuccessor(side)) || givesUp(*branch->getSuccessor(1 - side))) continue;
        IRBuilder<> builder(branch);
        Value* const condition = branch->getCondition();
        callEmulator(builder, stand_ins::giveUpIf, {side == 0 ? condition : builder.CreateNot(condition)});
        branch->getSuccessor(side)->removePredecessor(&block);
        builder.CreateBr(branch->getSuccessor(1 - side));
        branch->eraseFromParent();
    }
    removeUnreachableBlocks(function);
    for (BasicBlock& block : make_early_inc_range(function)) MergeBlockIntoPredecessor(&block);
}

} // namespace texelscope::compiler
