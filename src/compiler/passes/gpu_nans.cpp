// A GPU's float arithmetic gives one NaN, 0x7fffffff, where the processor's has a sign and carries its operands' bits.
// Further arithmetic cannot tell, so the bits are set only where they can be seen:
//
//     %q = fdiv float %a, %b               %q = fdiv float %a, %b
//     store float %q, ptr %p        ->     store float (isnan(%q) ? 0x7fffffff : %q), ptr %p
//
// A double's NaN is the processor's, but it keeps its sign when it is negated.

#include "compiler/passes/marks.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

bool isArithmetic(const Instruction& instruction) {
    if (isa<BinaryOperator, UnaryOperator>(instruction)) return true;
    // frexp, modf and sincos give pairs.
    if (const auto* const part = dyn_cast<ExtractValueInst>(&instruction))
        return isa<IntrinsicInst>(part->getAggregateOperand());
    const auto* const call = dyn_cast<CallInst>(&instruction);
    const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->getIntrinsicID() == Intrinsic::copysign) return false;
    return callee->isIntrinsic() ||
           (callee->hasFnAttribute(marks::library) && !callee->getName().starts_with("texelscope"));
}

/// The results of arithmetic, and the choices among only such and ordinary numbers.
SmallPtrSet<Value*, 32> computedFloats(Function& function) {
    SmallPtrSet<Value*, 32> computed;
    SmallVector<Instruction*> choices;
    for (Instruction& instruction : instructions(function)) {
        if (!instruction.getType()->isFloatTy()) continue;
        if (isa<PHINode, SelectInst>(instruction)) choices.push_back(&instruction);
        if (isa<PHINode, SelectInst>(instruction) || isArithmetic(instruction)) computed.insert(&instruction);
    }
    const auto mayKeepBits = [&](Value* operand) {
        const auto* const number = dyn_cast<ConstantFP>(operand);
        return operand->getType()->isFloatTy() && !computed.contains(operand) && (number == nullptr || number->isNaN());
    };
    for (bool changed = true; changed;) {
        changed = false;
        for (Instruction* choice : choices)
            changed = (any_of(choice->operand_values(), mayKeepBits) && computed.erase(choice)) || changed;
    }
    return computed;
}

void replaceNanWhereSeen(Instruction& result, Value* nan, const SmallPtrSet<Value*, 32>& computed) {
    SmallVector<Use*> seen;
    for (Use& use : result.uses()) {
        const auto& user = *cast<Instruction>(use.getUser());
        const auto* const intrinsic = dyn_cast<IntrinsicInst>(&user);
        const bool isBlind = isa<FCmpInst>(user) || computed.contains(&user) ||
                             (intrinsic != nullptr && intrinsic->getIntrinsicID() != Intrinsic::copysign) ||
                             isa<BinaryOperator>(user);
        if (!isBlind) seen.push_back(&use);
    }
    if (seen.empty()) return;
    IRBuilder<> builder(result.getParent(), *result.getInsertionPointAfterDef());
    builder.SetCurrentDebugLocation(result.getDebugLoc());
    Value* const shown = builder.CreateSelect(builder.CreateFCmpUNO(&result, &result), nan, &result);
    for (Use* use : seen) use->set(shown);
}

bool changesOnlySign(const Instruction& instruction) {
    const auto* const call = dyn_cast<IntrinsicInst>(&instruction);
    return instruction.getOpcode() == Instruction::FNeg ||
           (call != nullptr && call->getIntrinsicID() == Intrinsic::fabs);
}

} // namespace

void giveNansGpuBits(Function& function) {
    const SmallPtrSet<Value*, 32> computed = computedFloats(function);
    Value* const nan = ConstantFP::get(function.getContext(), APFloat(APFloat::IEEEsingle(), APInt(32, 0x7FFFFFFF)));
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(function)))) {
        if (computed.contains(instruction)) replaceNanWhereSeen(*instruction, nan, computed);
        else if (instruction->getType()->isDoubleTy() && changesOnlySign(*instruction))
            replaceNanWhereSeen(*instruction, instruction->getOperand(0), computed);
    }
}

} // namespace texelscope::compiler
