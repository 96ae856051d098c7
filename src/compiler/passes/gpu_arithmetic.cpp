// Gives a GPU's result to each operation that C++ leaves undefined, before the optimizer can count on that:
//
//     shl i32 %x, %n             ->   %n < 32 ? shl i32 %x, %n : 0
//     sdiv i32 %x, %y            ->   %y == 0 ? (texelscopeDivideByZero(), -1) : ...
//     fptosi float %x to i16     ->   trunc (llvm.fptosi.sat.i32 %x) to i16

#include "compiler/passes/passes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

// Each returns what takes the instruction's place, or null to leave it.

Value* clampedShift(IRBuilder<>& builder, const Instruction& shift) {
    Value* const value = shift.getOperand(0);
    Value* count = shift.getOperand(1);
    Type* const type = shift.getType();
    const unsigned bits = type->getIntegerBitWidth();
    if (const auto* const known = dyn_cast<ConstantInt>(count); known != nullptr && known->getValue().ult(bits))
        return nullptr;
    // PTX takes the count as 32 bits.
    count = builder.CreateZExtOrTrunc(builder.CreateZExtOrTrunc(count, builder.getInt32Ty()), type);
    Value* const last = ConstantInt::get(type, bits - 1);
    Value* const fits = builder.CreateICmpULE(count, last);
    if (shift.getOpcode() == Instruction::AShr)
        return builder.CreateAShr(value, builder.CreateSelect(fits, count, last));
    Value* const shifted = builder.CreateBinOp(cast<BinaryOperator>(shift).getOpcode(), value, count);
    return builder.CreateSelect(fits, shifted, Constant::getNullValue(type));
}

/// All ones. A GPU divides 64-bit numbers as 32-bit ones where both fit.
Value* resultForZero(IRBuilder<>& builder, Value* dividend) {
    Type* const type = dividend->getType();
    if (type->getIntegerBitWidth() != 64) return Constant::getAllOnesValue(type);
    Value* const narrow = builder.getInt64(0xFFFFFFFF);
    return builder.CreateSelect(builder.CreateICmpULE(dividend, narrow), narrow, Constant::getAllOnesValue(type));
}

Value* harmlessDivision(IRBuilder<>& builder, Instruction& division) {
    Value* const dividend = division.getOperand(0);
    Value* const divisor = division.getOperand(1);
    if (const auto* const known = dyn_cast<ConstantInt>(divisor);
        known != nullptr && !known->isZero() && !known->isMinusOne())
        return nullptr;
    const auto operation = cast<BinaryOperator>(division).getOpcode();
    Value* const isZero = builder.CreateIsNull(divisor);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(isZero, &division, false));
    builder.SetCurrentDebugLocation(division.getDebugLoc());
    callEmulator(builder, "texelscopeDivideByZero");
    builder.SetInsertPoint(&division);
    // The processor also stops at the lowest number over -1.
    const bool isSigned = operation == Instruction::SDiv || operation == Instruction::SRem;
    Value* const negates =
        isSigned ? builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(divisor->getType())) : builder.getFalse();
    Value* const safe =
        builder.CreateSelect(builder.CreateOr(isZero, negates), ConstantInt::get(divisor->getType(), 1), divisor);
    Value* result = builder.CreateBinOp(operation, dividend, safe);
    if (operation == Instruction::SDiv) result = builder.CreateSelect(negates, builder.CreateNeg(dividend), result);
    return builder.CreateSelect(isZero, resultForZero(builder, dividend), result);
}

/// It saturates at 32 or 64 bits, and narrower types take the low bits of that. NaN gives 0 from a float to 32 bits,
/// and otherwise only the highest bit.
Value* saturatedCast(IRBuilder<>& builder, const Instruction& conversion) {
    Value* const real = conversion.getOperand(0);
    const unsigned bits = std::max(conversion.getType()->getIntegerBitWidth(), 32U);
    Type* const wide = builder.getIntNTy(bits);
    const Intrinsic::ID id =
        conversion.getOpcode() == Instruction::FPToSI ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
    Value* result = builder.CreateIntrinsic(wide, id, {real});
    if (bits > 32 || real->getType()->isDoubleTy())
        result =
            builder.CreateSelect(builder.CreateFCmpUNO(real, real), builder.getInt(APInt::getSignMask(bits)), result);
    return builder.CreateTrunc(result, conversion.getType());
}

/// These put -0 below +0. So does llvm.minimumnum, but its code for x86 gives wrong results in LLVM 21.
Value* orderedExtreme(IRBuilder<>& builder, const IntrinsicInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    if (id != Intrinsic::minnum && id != Intrinsic::maxnum) return nullptr;
    Value* const a = call.getArgOperand(0);
    Value* const b = call.getArgOperand(1);
    Type* const word = builder.getIntNTy(call.getType()->getScalarSizeInBits());
    Value* const merged = builder.CreateBinOp(id == Intrinsic::minnum ? Instruction::Or : Instruction::And,
                                              builder.CreateBitCast(a, word), builder.CreateBitCast(b, word));
    return builder.CreateSelect(builder.CreateFCmpOEQ(a, b), builder.CreateBitCast(merged, call.getType()),
                                builder.CreateBinaryIntrinsic(id, a, b));
}

Value* replacementFor(Instruction& instruction) {
    if (instruction.getType()->isVectorTy()) return nullptr;
    IRBuilder<> builder(&instruction);
    if (instruction.isShift()) return clampedShift(builder, instruction);
    if (instruction.isIntDivRem()) return harmlessDivision(builder, instruction);
    if (isa<FPToSIInst, FPToUIInst>(instruction)) return saturatedCast(builder, instruction);
    const auto* const call = dyn_cast<IntrinsicInst>(&instruction);
    return call != nullptr ? orderedExtreme(builder, *call) : nullptr;
}

} // namespace

void defineGpuArithmetic(Function& function) {
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(function)))) {
        Value* const replacement = replacementFor(*instruction);
        if (replacement == nullptr) continue;
        instruction->replaceAllUsesWith(replacement);
        instruction->eraseFromParent();
    }
}

} // namespace texelscope::compiler
