// Fuses as nvcc does, on any processor. Only operations that Clang marks `contract` take part.
//
//     %p = fmul contract %a, %b
//     %s = fadd contract %p, %c     ->   %s = llvm.fma(%a, %b, %c)
//
// cuda_fp16.h does each operation in doubles and rounds it to a half, so a sum of halves looks through that rounding.

#include "compiler/probes/probes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

/// The first argument, if this is a call of that function.
Value* argumentOf(Value* value, StringRef name) {
    // A half2 that was returned has been through a struct.
    while (auto* const part = dyn_cast_or_null<ExtractValueInst>(value))
        value = FindInsertedValue(part->getAggregateOperand(), part->getIndices());
    auto* const call = dyn_cast_or_null<CallInst>(value);
    const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr && callee->getName() == name ? call->getArgOperand(0) : nullptr;
}

struct Term {
    Value* value = nullptr;
    bool isNegated = false;

    Term(Value* given, bool negated) : value(given), isNegated(negated) {
        for (Value* inner = nullptr; PatternMatch::match(value, PatternMatch::m_FNeg(PatternMatch::m_Value(inner)));) {
            value = inner;
            isNegated = !isNegated;
        }
    }

    [[nodiscard]] Term beforeRoundingToHalf() const {
        const auto* const widened = dyn_cast<FPExtInst>(value);
        if (widened == nullptr) return *this;
        Value* const exact = argumentOf(argumentOf(widened->getOperand(0), "texelscopeFromHalf"), "texelscopeToHalf");
        return exact != nullptr ? Term(exact, isNegated).beforeRoundingToHalf() : *this;
    }
    [[nodiscard]] const Instruction* product() const {
        const auto* const made = dyn_cast<Instruction>(value);
        return made != nullptr && made->getOpcode() == Instruction::FMul && made->hasAllowContract() ? made : nullptr;
    }
    Value* withSign(IRBuilder<>& builder, Value* factor) const {
        return isNegated ? builder.CreateFNeg(factor) : factor;
    }
};

/// `unneeded` is what a plain build would not have, which must not sway the choice.
void fuse(Instruction& sum, DenseSet<const Value*>& unneeded) {
    const auto usersOf = [&](Value* value) {
        SmallVector<User*> users(value->users());
        erase_if(users, [&](const User* user) { return unneeded.contains(user); });
        return users;
    };
    const Term first(sum.getOperand(0), false);
    const Term second(sum.getOperand(1), sum.getOpcode() == Instruction::FSub);
    const bool addsHalves = usersOf(&sum).size() == 1 && argumentOf(usersOf(&sum)[0], "texelscopeToHalf") != nullptr;
    const Term left = addsHalves ? first.beforeRoundingToHalf() : first;
    const Term right = addsHalves ? second.beforeRoundingToHalf() : second;
    // Of two products, the one that is needed less elsewhere goes.
    const bool takesRight = left.product() == nullptr ||
                            (right.product() != nullptr && usersOf(second.value).size() < usersOf(first.value).size());
    const Term& fused = takesRight ? right : left;
    const Term& added = takesRight ? first : second;
    const Instruction* const product = fused.product();
    if (product == nullptr) return;
    const Instruction* const previous = sum.getPrevNode();
    IRBuilder<> builder(&sum);
    sum.replaceAllUsesWith(builder.CreateFMA(fused.withSign(builder, product->getOperand(0)), product->getOperand(1),
                                             added.withSign(builder, added.value)));
    if (unneeded.erase(&sum)) {
        for (const Instruction* made = sum.getPrevNode(); made != previous; made = made->getPrevNode())
            unneeded.insert(made);
    }
    sum.eraseFromParent();
}

} // namespace

void fuseMultiplications(Function& function) {
    DenseSet<const Value*> unneeded = neededOnlyByProbes(function);
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        const bool adds = instruction.getOpcode() == Instruction::FAdd || instruction.getOpcode() == Instruction::FSub;
        if (adds && instruction.hasAllowContract()) fuse(instruction, unneeded);
    }
}

void forbidFusing(Function& function) {
    for (Instruction& instruction : instructions(function)) {
        if (isa<FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
    }
}

} // namespace texelscope::compiler
