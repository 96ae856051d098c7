// Gives the processor's own result to each operation that C++ leaves undefined, as nvcc's unoptimized host code does:
//
//     shl i32 %x, %n             ->   shl i32 %x, (%n & 31)
//     sdiv i32 %x, %y            ->   if (%y == 0) raise(SIGFPE); sdiv i32 %x, %y
//     fptoui float %x to i8      ->   trunc (cvttss2si %x) to i8

#include "compiler/passes/passes.hpp"

#include <csignal>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

void maskCount(Instruction& shift) {
    const unsigned bits = shift.getType()->getIntegerBitWidth();
    if (isPowerOf2_32(bits)) shift.setOperand(1, IRBuilder<>(&shift).CreateAnd(shift.getOperand(1), bits - 1));
}

void stopAtZero(Instruction& division) {
    Value* const divisor = division.getOperand(1);
    if (const auto* const known = dyn_cast<ConstantInt>(divisor); known != nullptr && !known->isZero()) return;
    IRBuilder<> builder(&division);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNull(divisor), &division, false));
    builder.SetCurrentDebugLocation(division.getDebugLoc());
    builder.CreateCall(division.getModule()->getOrInsertFunction("raise", builder.getInt32Ty(), builder.getInt32Ty()),
                       builder.getInt32(SIGFPE));
}

void convertAsProcessor(Instruction& conversion) {
    Value* const real = conversion.getOperand(0);
    const bool isFloat = real->getType()->isFloatTy();
    // The instructions give signed numbers, so an unsigned one needs a bit more.
    const unsigned bits = conversion.getType()->getIntegerBitWidth() + (isa<FPToUIInst>(conversion) ? 1 : 0);
    if (bits > 64 || (!isFloat && !real->getType()->isDoubleTy())) return;
    const Intrinsic::ID narrow = isFloat ? Intrinsic::x86_sse_cvttss2si : Intrinsic::x86_sse2_cvttsd2si;
    const Intrinsic::ID wide = isFloat ? Intrinsic::x86_sse_cvttss2si64 : Intrinsic::x86_sse2_cvttsd2si64;
    IRBuilder<> builder(&conversion);
    Value* const lanes =
        builder.CreateInsertElement(FixedVectorType::get(real->getType(), isFloat ? 4 : 2), real, std::uint64_t{0});
    Value* const whole = builder.CreateIntrinsic(bits > 32 ? wide : narrow, {}, {lanes});
    conversion.replaceAllUsesWith(builder.CreateTrunc(whole, conversion.getType()));
    conversion.eraseFromParent();
}

} // namespace

void defineHostArithmetic(Function& function) {
    for (Instruction* instruction : to_vector(make_pointer_range(instructions(function)))) {
        if (instruction->getType()->isVectorTy()) continue;
        if (instruction->isShift()) maskCount(*instruction);
        else if (instruction->isIntDivRem()) stopAtZero(*instruction);
        else if (isa<FPToSIInst, FPToUIInst>(instruction)) convertAsProcessor(*instruction);
    }
}

} // namespace texelscope::compiler
