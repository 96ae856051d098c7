#include "compiler/passes/access_traits.hpp"

#include "compiler/passes/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>
#include <texelscope/compiled_code.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

/// The steps of arithmetic that are followed from one value to another.
constexpr std::size_t mostFollowed = 64;

bool isSamePlace(const Value* a, const Value* b, const DataLayout& layout) {
    a = a->stripPointerCasts();
    b = b->stripPointerCasts();
    if (a->getPointerOffsetFrom(b, layout) == 0) return true;
    const auto* const first = dyn_cast<GetElementPtrInst>(a);
    return first != nullptr && isa<Instruction>(b) && first->isIdenticalToWhenDefined(cast<Instruction>(b));
}

/// Whether the store's value, or the choice to make it, comes from what was there.
bool isUpdate(const StoreInst& store) {
    SetVector<const Value*> sources;
    sources.insert(store.getValueOperand());
    if (const BasicBlock* const before = store.getParent()->getSinglePredecessor()) {
        const auto* const branch = dyn_cast<BranchInst>(before->getTerminator());
        if (branch != nullptr && branch->isConditional()) sources.insert(branch->getCondition());
    }
    for (std::size_t i = 0; i < std::min(sources.size(), mostFollowed); ++i) {
        const auto* const step = dyn_cast<Instruction>(sources[i]);
        if (const auto* const load = dyn_cast_or_null<LoadInst>(step)) {
            if (isSamePlace(load->getPointerOperand(), store.getPointerOperand(), store.getDataLayout())) return true;
        } else if (step != nullptr) {
            sources.insert_range(step->operand_values());
        }
    }
    return false;
}

/// Whether it is the read of an update that follows at once.
bool isUpdated(const Access& access) {
    const auto rest = make_range(access.before->getIterator(), access.before->getParent()->end());
    return !access.writes && any_of(rest, [&](const Instruction& later) {
        const auto* const store = dyn_cast<StoreInst>(&later);
        return store != nullptr && isSamePlace(store->getPointerOperand(), access.pointer, later.getDataLayout()) &&
               isUpdate(*store);
    });
}

/// Whether it is only compared, or converted and handed on, and is never an index.
bool isOnlyTested(const Instruction& load) {
    SetVector<const Value*> derived;
    derived.insert(&load);
    bool isCompared = false;
    for (std::size_t i = 0; i < std::min(derived.size(), mostFollowed); ++i) {
        for (const User* user : derived[i]->users()) {
            if (isa<GetElementPtrInst>(user)) return false;
            if (isa<CmpInst>(user)) isCompared = true;
            else derived.insert(user);
        }
    }
    return isCompared;
}

} // namespace

AccessTraits::AccessTraits(Function& function) : dominators_(function), loops_(dominators_) {
    for (const Instruction& instruction : instructions(function)) {
        const StringRef callee = calleeOf(instruction);
        if (callee == "texelscopeAtomic" || callee == "texelscopeAtomicLoad")
            atomics_.push_back(cast<CallInst>(&instruction));
        if (callee != "texelscopeBarrier") continue;
        for (const Loop* loop = loops_.getLoopFor(instruction.getParent()); loop != nullptr;
             loop = loop->getParentLoop())
            loopsWithBarrier_.insert(loop);
    }
}

bool AccessTraits::isPeek(const Access& access) const {
    const auto follows = [&](const CallInst* atomic) {
        return isSamePlace(atomic->getArgOperand(0), access.pointer, atomic->getDataLayout()) &&
               dominators_.dominates(access.before, atomic);
    };
    return isa<LoadInst>(access.before) && any_of(atomics_, follows) && isOnlyTested(*access.before);
}

unsigned AccessTraits::of(const Access& access) const {
    const Loop* const loop = loops_.getLoopFor(access.before->getParent());
    const auto* const store = dyn_cast<StoreInst>(access.before);
    unsigned traits = access.isVolatile ? texelscope_rt::Volatile : 0U;
    if (loop != nullptr && !loopsWithBarrier_.contains(loop)) traits |= texelscope_rt::InFreeLoop;
    if (store != nullptr && isUpdate(*store)) traits |= texelscope_rt::Update;
    if (access.isVolatile && isUpdated(access)) traits |= texelscope_rt::Update;
    if (isPeek(access)) traits |= texelscope_rt::Peek;
    return traits;
}

/// Only an atomic whose result is used can tell a thread that another has finished.
void markUsedAtomics(Function& function) {
    static const Regex atomic("^_ZL?[0-9]+(atomic[A-Z]|__nv_atomic_)");
    if (atomic.match(function.getName())) return;
    for (Instruction& instruction : instructions(function)) {
        if (!isa<CallInst>(instruction) || instruction.use_empty() || !atomic.match(calleeOf(instruction))) continue;
        IRBuilder<> builder(instruction.getNextNode());
        builder.SetCurrentDebugLocation(instruction.getDebugLoc());
        callEmulator(builder, "texelscopeAcquire");
    }
}

} // namespace texelscope::compiler
