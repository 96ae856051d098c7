// In the host's loops, a check remembers the addresses around the last one, which need none until something is freed or
// CUDA is called:
//
//     call @texelscopeHostRead(%p, 4)    ->    if (%p - %known.first >= %known.count)
//                                                  call @texelscopeHostCheck(%p, 4, 0, %known)

#include "compiler/passes/accesses.hpp"
#include "compiler/passes/optimizer.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>
#include <texelscope/compiled_code.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

constexpr const char* hostLoopPasses = "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),early-"
                                       "cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-simplify";
constexpr StringLiteral readHook = "texelscopeHostRead";
constexpr StringLiteral writeHook = "texelscopeHostWrite";

bool isHostCheck(const Instruction& instruction) {
    return calleeOf(instruction) == readHook || calleeOf(instruction) == writeHook;
}

/// The functions during which an address that needed no check may come to need one.
class Disturbers {
public:
    explicit Disturbers(Module& module) {
        const TargetLibraryInfoImpl known(module.getTargetTriple());
        const TargetLibraryInfo library(known);
        SmallVector<const Function*> open;
        for (Function& function : module) {
            if (function.isDeclaration()) inferNonMandatoryLibFuncAttrs(function, library);
            if (function.isDeclaration() ? !isHarmless(function) : any_of(instructions(function), callsUnknown))
                open.push_back(&function);
        }
        while (!open.empty()) {
            const Function* const function = open.pop_back_val();
            if (!all_.insert(function).second) continue;
            for (const User* user : function->users()) {
                if (const auto* const call = dyn_cast<CallBase>(user)) open.push_back(call->getFunction());
            }
        }
    }

    [[nodiscard]] bool isCalledBy(const Instruction& instruction) const {
        const auto* const call = dyn_cast<CallBase>(&instruction);
        return call != nullptr && (callsUnknown(*call) || all_.contains(call->getCalledFunction()));
    }

private:
    static bool callsUnknown(const Instruction& instruction) {
        return isa<CallBase>(instruction) && cast<CallBase>(instruction).getCalledFunction() == nullptr;
    }
    static bool isHarmless(const Function& function) {
        // It calls back into the program.
        if (function.getName() == "qsort") return false;
        return function.isIntrinsic() || function.doesNotFreeMemory() || function.doesNotReturn() ||
               is_contained<StringRef>({readHook, writeHook, "texelscopeHostCopy", "texelscopeHostFill",
                                        "texelscopeOutsideArray", "texelscopeUseUnset", "texelscopeMalloc",
                                        "texelscopeNew", "texelscopeNewArray", "raise", "rand", "random", "drand48"},
                                       function.getName());
    }

    SmallPtrSet<const Function*, 32> all_;
};

struct LoopChecks {
    Instruction* entry = nullptr;
    SmallVector<CallInst*> checks;
    SmallVector<Instruction*> disturbances;
};

/// Those of the outermost loops.
std::vector<LoopChecks> loopChecksOf(Function& function, const Disturbers& disturbers) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    std::vector<LoopChecks> all;
    for (const Loop* outermost : loops) {
        BasicBlock* const before = dominators.getNode(outermost->getHeader())->getIDom()->getBlock();
        if (outermost->getLoopPreheader() != before) continue;
        LoopChecks& found = all.emplace_back(before->getTerminator());
        // Where each turn forgets what is known, remembering would only cost time.
        SmallPtrSet<const Loop*, 4> forgetful;
        for (BasicBlock* block : outermost->blocks()) {
            const Loop* const loop = loops.getLoopFor(block);
            for (Instruction& instruction : *block) {
                if (isHostCheck(instruction)) found.checks.push_back(cast<CallInst>(&instruction));
                if (!disturbers.isCalledBy(instruction)) continue;
                found.disturbances.push_back(&instruction);
                if (loop->getLoopLatch() == nullptr || dominators.dominates(block, loop->getLoopLatch()))
                    forgetful.insert(loop);
            }
        }
        erase_if(found.checks,
                 [&](const CallInst* check) { return forgetful.contains(loops.getLoopFor(check->getParent())); });
    }
    return all;
}

void remember(const LoopChecks& loop) {
    if (loop.checks.empty()) return;
    Function& function = *loop.entry->getFunction();
    IRBuilder<> builder(&function.getEntryBlock().front());
    Type* const number = builder.getInt64Ty();
    auto* const pair = StructType::get(number, number);
    AllocaInst* const all = builder.CreateAlloca(ArrayType::get(pair, loop.checks.size()));
    const auto forgetBefore = [&](Instruction* instruction) {
        builder.SetInsertPoint(instruction);
        builder.CreateMemSet(all, builder.getInt8(0), loop.checks.size() * sizeof(texelscope_rt::FreeAddresses),
                             all->getAlign());
    };
    forgetBefore(loop.entry);
    for_each(loop.disturbances, forgetBefore);
    MDNode* const seldom = MDBuilder(function.getContext()).createUnlikelyBranchWeights();
    for (const auto [index, check] : enumerate(loop.checks)) {
        builder.SetInsertPoint(check);
        Value* const known = builder.CreateConstGEP1_64(pair, all, index);
        Value* const pointer = check->getArgOperand(0);
        Value* const offset =
            builder.CreateSub(builder.CreatePtrToInt(pointer, number), builder.CreateLoad(number, known));
        Value* const isUnknown =
            builder.CreateICmpUGE(offset, builder.CreateLoad(number, builder.CreateStructGEP(pair, known, 1)));
        Instruction* const slowly = SplitBlockAndInsertIfThen(isUnknown, check, false, seldom);
        // The code generator leaves the blocks in their order.
        slowly->getParent()->moveAfter(&function.back());
        builder.SetInsertPoint(slowly);
        builder.SetCurrentDebugLocation(check->getDebugLoc());
        callEmulator(builder, "texelscopeHostCheck",
                     {pointer, check->getArgOperand(1), builder.getInt32(calleeOf(*check) == writeHook ? 1 : 0),
                      builder.CreateConstGEP1_64(pair, all, index)});
        check->eraseFromParent();
    }
}

/// What a loop computes a value from. Empty if an earlier turn has a part in it.
SmallVector<Instruction*> sourcesInTurn(Instruction& value, const Loop& loop) {
    SetVector<Instruction*> sources;
    sources.insert(&value);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (isa<PHINode>(sources[i]) && sources[i]->getParent() == loop.getHeader()) return {};
        for (Value* operand : sources[i]->operand_values()) {
            if (auto* const source = dyn_cast<Instruction>(operand); source != nullptr && loop.contains(source))
                sources.insert(source);
        }
    }
    return to_vector(sources);
}

/// nvcc does not optimize the host's code by default, so a loop that waits for a plain flag sees another thread set it.
void keepWaitsForFlags(Function& function) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    const auto keep = [](Instruction* instruction) {
        if (auto* const load = dyn_cast<LoadInst>(instruction)) load->setVolatile(true);
    };
    for (const Loop* loop : loops.getLoopsInPreorder()) {
        SmallVector<BasicBlock*> exiting;
        loop->getExitingBlocks(exiting);
        bool countsTurns = false;
        for (BasicBlock* block : exiting) {
            if (isa<InvokeInst>(block->getTerminator())) continue;
            const SmallVector<Instruction*> sources = sourcesInTurn(*block->getTerminator(), *loop);
            countsTurns = countsTurns || sources.empty();
            for_each(sources, keep);
        }
        if (countsTurns || !loop->isInnermost()) continue;
        for (BasicBlock* block : loop->blocks()) for_each(make_pointer_range(*block), keep);
    }
}

/// A check that each turn begins with, at one address, such as that of a std::vector's pointer.
void hoistUnchangingChecks(Function& function, const Disturbers& disturbers) {
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    const auto disturbs = [&](const BasicBlock* block) {
        return any_of(*block, [&](const Instruction& instruction) { return disturbers.isCalledBy(instruction); });
    };
    for (const Loop* loop : loops.getLoopsInPreorder()) {
        BasicBlock* const before = loop->getLoopPreheader();
        if (before == nullptr || !loop->isInnermost() || any_of(loop->blocks(), disturbs)) continue;
        // Only a read passes a read, since a write decides whether a later read finds a value.
        for (Instruction& instruction : make_early_inc_range(*loop->getHeader())) {
            if (calleeOf(instruction) != readHook) {
                if (instruction.mayWriteToMemory()) break;
            } else if (loop->hasLoopInvariantOperands(&instruction)) {
                instruction.moveBefore(before->getTerminator()->getIterator());
            }
        }
    }
}

/// A check that the same block has just made, with nothing in between that could change its answer.
void dropRepeatedChecks(Function& function, const Disturbers& disturbers) {
    for (BasicBlock& block : function) {
        DenseSet<std::tuple<const Value*, const Value*, const Value*>> made;
        for (Instruction& instruction : make_early_inc_range(block)) {
            if (disturbers.isCalledBy(instruction)) made.clear();
            if (isHostCheck(instruction) &&
                !made.insert({instruction.getOperand(0), instruction.getOperand(1), instruction.getOperand(2)}).second)
                instruction.eraseFromParent();
        }
    }
}

} // namespace

void speedUpHostLoops(Module& module, Optimizer& optimizer) {
    // What a check reads and changes is the emulator's own, so the optimizer may keep the program's values in
    // registers.
    for (const StringRef name : {readHook, writeHook}) {
        Function* const hook = module.getFunction(name);
        if (hook != nullptr)
            hook->setMemoryEffects(MemoryEffects::inaccessibleMemOnly() | MemoryEffects::argMemOnly(ModRefInfo::Ref));
        if (hook != nullptr) hook->removeFnAttr(Attribute::Convergent);
    }
    const Disturbers disturbers(module);
    for (Function& function : module) {
        if (function.isDeclaration() || !hasLoop(function)) continue;
        keepWaitsForFlags(function);
        optimizer.run(function, isVeryLong(function) ? "loop-simplify" : hostLoopPasses);
        hoistUnchangingChecks(function, disturbers);
        dropRepeatedChecks(function, disturbers);
        for_each(loopChecksOf(function, disturbers), remember);
    }
}

} // namespace texelscope::compiler
