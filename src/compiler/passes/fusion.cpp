// Fuses as nvcc does, on any processor. Only operations that Clang marks `contract` take part.
//
//     %p = fmul contract %a, %b
//     %s = fadd contract %p, %c     ->   %s = llvm.fma(%a, %b, %c)

#include "compiler/passes/passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

struct Term {
    Value* value = nullptr;
    bool isNegated = false;

    Term(Value* given, bool negated) : value(given), isNegated(negated) {
        for (Value* inner = nullptr; PatternMatch::match(value, PatternMatch::m_FNeg(PatternMatch::m_Value(inner)));) {
            value = inner;
            isNegated = !isNegated;
        }
    }

    [[nodiscard]] const Instruction* product() const {
        const auto* const made = dyn_cast<Instruction>(value);
        return made != nullptr && made->getOpcode() == Instruction::FMul && made->hasAllowContract() ? made : nullptr;
    }
    Value* withSign(IRBuilder<>& builder, Value* factor) const { return isNegated ? builder.CreateFNeg(factor) : factor; }
};

void fuse(Instruction& sum) {
    Term fused(sum.getOperand(0), false);
    Term added(sum.getOperand(1), sum.getOpcode() == Instruction::FSub);
    // Of two products, the one that is needed less elsewhere goes.
    if (fused.product() == nullptr || (added.product() != nullptr && added.value->getNumUses() < fused.value->getNumUses()))
        std::swap(fused, added);
    const Instruction* const product = fused.product();
    if (product == nullptr) return;
    IRBuilder<> builder(&sum);
    sum.replaceAllUsesWith(builder.CreateFMA(fused.withSign(builder, product->getOperand(0)), product->getOperand(1), added.withSign(builder, added.value)));
    sum.eraseFromParent();
}

} // namespace

void fuseMultiplications(Function& function) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        const bool adds = instruction.getOpcode() == Instruction::FAdd || instruction.getOpcode() == Instruction::FSub;
        if (adds && instruction.hasAllowContract()) fuse(instruction);
    }
}

} // namespace texelscope::compiler
