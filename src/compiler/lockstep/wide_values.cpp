// A warp's arithmetic:
//
//     %s = fadd float %a, %uniform     ->    %s = fadd <32 x float> %a, splat(%uniform)

#include "compiler/lockstep/warp_builder.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

namespace texelscope::compiler {

using namespace llvm;
using texelscope_rt::lanesInWarp;

namespace {

unsigned partCount(const Type* aggregate) {
    return aggregate->isStructTy() ? aggregate->getStructNumElements()
                                   : static_cast<unsigned>(aggregate->getArrayNumElements());
}

Value* assembled(IRBuilder<>& builder, Type* aggregate, function_ref<Value*(unsigned)> partAt) {
    Value* whole = PoisonValue::get(aggregate);
    for (unsigned i = 0; i < partCount(aggregate); ++i) whole = builder.CreateInsertValue(whole, partAt(i), i);
    return whole;
}

/// For others, the code generator would write a call for each of the 32 lanes.
bool hasVectorInstruction(Intrinsic::ID id) {
    return is_contained<Intrinsic::ID>(
        {Intrinsic::fma,       Intrinsic::fabs,     Intrinsic::copysign,  Intrinsic::sqrt,       Intrinsic::minnum,
         Intrinsic::maxnum,    Intrinsic::floor,    Intrinsic::ceil,      Intrinsic::trunc,      Intrinsic::rint,
         Intrinsic::nearbyint, Intrinsic::round,    Intrinsic::roundeven, Intrinsic::is_fpclass, Intrinsic::abs,
         Intrinsic::smin,      Intrinsic::smax,     Intrinsic::umin,      Intrinsic::umax,       Intrinsic::ctpop,
         Intrinsic::ctlz,      Intrinsic::cttz,     Intrinsic::bswap,     Intrinsic::bitreverse, Intrinsic::fshl,
         Intrinsic::fshr,      Intrinsic::sadd_sat, Intrinsic::ssub_sat,  Intrinsic::uadd_sat,   Intrinsic::usub_sat},
        id);
}

} // namespace

WarpBuilder::WarpBuilder(Function& thread, Function& warp, const UniformityInfo& uniformity,
                         const InterleavedLocals& interleaved)
    : IRBuilder<>(thread.getContext()), warp_(warp), uniformity_(uniformity), interleaved_(interleaved) {
    SetInsertPoint(newBlock());
    define(thread.getArg(0), warp.getArg(0));
    lanes = warp.getArg(2);
    live = newVariable(getInt32Ty());
    CreateStore(lanes, live);
}

AllocaInst* WarpBuilder::newVariable(Type* type) {
    return IRBuilder<>(&warp_.getEntryBlock(), warp_.getEntryBlock().begin()).CreateAlloca(type);
}

Type* WarpBuilder::wideType(Type* type) {
    if (type->isArrayTy()) return ArrayType::get(wideType(type->getArrayElementType()), type->getArrayNumElements());
    if (type->isStructTy()) return StructType::get(type->getContext(), map_to_vector(type->subtypes(), wideType));
    return FixedVectorType::get(type, lanesInWarp);
}

Type* WarpBuilder::typeFor(const Value* value) const {
    return isUniform(value) ? value->getType() : wideType(value->getType());
}

Value* WarpBuilder::own(Value* value) const { return isa<Instruction, Argument>(value) ? made_.at(value) : value; }

Value* WarpBuilder::wide(Value* value) { return isUniform(value) ? spread(own(value)) : own(value); }

Value* WarpBuilder::spread(Value* uniform) {
    if (!uniform->getType()->isAggregateType()) return CreateVectorSplat(lanesInWarp, uniform);
    return assembled(*this, wideType(uniform->getType()),
                     [&](unsigned i) { return spread(CreateExtractValue(uniform, i)); });
}

Value* WarpBuilder::bitsOf(Value* flags) { return CreateBitCast(CreateFreeze(flags), getInt32Ty()); }

Value* WarpBuilder::flagsOf(Value* bits) { return CreateBitCast(bits, wideType(getInt1Ty())); }

Value* WarpBuilder::lanesWhere(Value* condition) {
    return isUniform(condition) ? CreateSelect(own(condition), lanes, getInt32(0))
                                : CreateAnd(bitsOf(own(condition)), lanes);
}

Value* WarpBuilder::blend(Value* chosenLanes, Value* chosen, Value* others) {
    if (!chosen->getType()->isAggregateType()) return CreateSelect(flagsOf(chosenLanes), chosen, others);
    return assembled(*this, chosen->getType(), [&](unsigned i) {
        return blend(chosenLanes, CreateExtractValue(chosen, i), CreateExtractValue(others, i));
    });
}

void WarpBuilder::giveUpIf(Value* flag, StringRef hook) {
    BasicBlock*& givingUp = givingUp_[hook];
    if (givingUp == nullptr) {
        givingUp = newBlock();
        IRBuilder<> there(givingUp);
        there.SetCurrentDebugLocation(getCurrentDebugLocation());
        callEmulator(there, hook);
        there.CreateUnreachable();
    }
    BasicBlock* const next = newBlock();
    CreateCondBr(flag, givingUp, next, MDBuilder(getContext()).createUnlikelyBranchWeights());
    SetInsertPoint(next);
}

SmallVector<Value*> WarpBuilder::ownOperands(Instruction& instruction) const {
    SmallVector<Value*> operands;
    for (Value* operand : instruction.operand_values()) operands.push_back(own(operand));
    return operands;
}

Instruction* WarpBuilder::copyWith(Instruction& instruction, ArrayRef<Value*> operands) {
    Instruction* const copy = Insert(instruction.clone());
    for (const auto [index, operand] : enumerate(operands)) copy->setOperand(static_cast<unsigned>(index), operand);
    copy->dropUnknownNonDebugMetadata();
    copy->dropPoisonGeneratingAnnotations();
    return copy;
}

Value* WarpBuilder::laneByLane(Instruction& instruction, SmallVector<Value*> operands) {
    // In memory a flag takes a byte, and in a vector only a bit.
    const auto storedType = [&](Type* type) { return type->isIntegerTy(1) ? getInt8Ty() : type; };
    SmallVector<Value*> rows(operands.size());
    std::size_t used = 0;
    for (const auto [operand, row] : zip(operands, rows)) {
        if (!operand->getType()->isVectorTy()) continue;
        row = inScratch(used++, CreateZExt(operand, wideType(storedType(operand->getType()->getScalarType()))));
    }
    BasicBlock* const before = GetInsertBlock();
    BasicBlock* const loop = newBlock();
    CreateBr(loop);
    SetInsertPoint(loop);
    PHINode* const left = CreatePHI(getInt32Ty(), 2);
    Value* const lane = CreateBinaryIntrinsic(Intrinsic::cttz, left, getTrue());
    for (const auto [operand, row] : zip(operands, rows)) {
        Type* const type = operand->getType()->getScalarType();
        if (row != nullptr)
            operand = CreateTrunc(CreateLoad(storedType(type), CreateGEP(storedType(type), row, lane)), type);
    }
    Value* const result = copyWith(instruction, operands);
    Type* const type = result->getType();
    const SmallVector<Type*> parts =
        type->isStructTy() ? to_vector(type->subtypes()) : SmallVector<Type*>(type->isVoidTy() ? 0 : 1, type);
    for (const auto [index, part] : enumerate(parts)) {
        Value* const value = type->isStructTy() ? CreateExtractValue(result, static_cast<unsigned>(index)) : result;
        CreateStore(CreateZExt(value, storedType(part)), CreateGEP(storedType(part), scratch(used + index), lane));
    }
    Value* const rest = CreateAnd(left, CreateSub(left, getInt32(1)));
    left->addIncoming(lanes, before);
    left->addIncoming(rest, loop);
    BasicBlock* const after = newBlock();
    CreateCondBr(CreateIsNotNull(rest), loop, after);
    SetInsertPoint(after);
    const auto partAt = [&](unsigned i) {
        return CreateTrunc(CreateAlignedLoad(wideType(storedType(parts[i])), scratch(used + i), Align(1)),
                           wideType(parts[i]));
    };
    return type->isVoidTy() ? nullptr : type->isStructTy() ? assembled(*this, wideType(type), partAt) : partAt(0);
}

/// No processor divides integers in vectors, but doubles hold such a quotient exactly enough to cut it.
Value* WarpBuilder::divided(Instruction& division) {
    const auto* const known = dyn_cast<ConstantInt>(division.getOperand(1));
    const bool isNarrow = division.getType()->getIntegerBitWidth() <= 32;
    if (!isNarrow && (known == nullptr || !known->getValue().isPowerOf2()))
        return laneByLane(division, ownOperands(division));
    const auto operation = cast<BinaryOperator>(division).getOpcode();
    Value* const dividend = wide(division.getOperand(0));
    Value* const divisor = wide(division.getOperand(1));
    if (known != nullptr) return CreateBinOp(operation, dividend, divisor);
    const bool isSigned = operation == Instruction::SDiv || operation == Instruction::SRem;
    const auto asReal = [&](Value* whole) {
        return CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, whole, wideType(getDoubleTy()));
    };
    Value* const quotient = CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI,
                                       CreateFDiv(asReal(dividend), asReal(divisor)), dividend->getType());
    const bool isQuotient = operation == Instruction::SDiv || operation == Instruction::UDiv;
    return isQuotient ? quotient : CreateSub(dividend, CreateMul(quotient, divisor));
}

Value* WarpBuilder::saturated(IntrinsicInst& conversion) {
    const bool isSigned = conversion.getIntrinsicID() == Intrinsic::fptosi_sat;
    const unsigned bits = conversion.getType()->getIntegerBitWidth();
    Type* const type = wideType(conversion.getType());
    Value* const real = wide(conversion.getArgOperand(0));
    const double end = std::ldexp(1.0, static_cast<int>(isSigned ? bits - 1 : bits));
    Value* whole = CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, real, type);
    whole = CreateSelect(CreateFCmpOGE(real, ConstantFP::get(real->getType(), end)),
                         ConstantInt::get(type, isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)),
                         whole);
    whole =
        CreateSelect(CreateFCmpOLE(real, ConstantFP::get(real->getType(), isSigned ? -end : 0)),
                     ConstantInt::get(type, isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits)), whole);
    return CreateSelect(CreateFCmpUNO(real, real), Constant::getNullValue(type), whole);
}

Value* WarpBuilder::intrinsic(IntrinsicInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    if (id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat) return saturated(call);
    if (!hasVectorInstruction(id)) return laneByLane(call, ownOperands(call));
    SmallVector<Value*> arguments;
    for (const Use& argument : call.args())
        arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr) ? argument
                                                                                                     : wide(argument));
    return CreateIntrinsic(wideType(call.getType()), id, arguments);
}

Value* WarpBuilder::arithmetic(Instruction& instruction) {
    if (instruction.isIntDivRem()) return divided(instruction);
    if (instruction.getOpcode() == Instruction::FRem) return laneByLane(instruction, ownOperands(instruction));
    SmallVector<Value*> operands;
    for (const Use& operand : instruction.operands()) {
        const bool mayStayUniform =
            isa<GetElementPtrInst>(instruction) || (isa<SelectInst>(instruction) && operand.getOperandNo() == 0);
        operands.push_back(mayStayUniform ? own(operand) : wide(operand));
    }
    if (isa<SelectInst>(instruction) && instruction.getType()->isAggregateType())
        return blend(lanesWhere(instruction.getOperand(0)), operands[1], operands[2]);
    if (isa<GetElementPtrInst>(instruction) &&
        all_of(instruction.operand_values(), [&](Value* one) { return isUniform(one); }))
        operands[0] = spread(operands[0]);
    Instruction* const copy = copyWith(instruction, operands);
    copy->mutateType(wideType(instruction.getType()));
    return copy;
}

void WarpBuilder::add(Instruction& instruction) {
    if (instruction.getDebugLoc()) SetCurrentDebugLocation(instruction.getDebugLoc());
    Value* made = nullptr;
    if (auto* const variable = dyn_cast<AllocaInst>(&instruction)) made = local(*variable);
    else if (isa<LoadInst, StoreInst>(instruction)) made = ownAccess(instruction);
    else if (isa<CallInst>(instruction)) made = call(cast<CallInst>(instruction));
    else made = isUniform(&instruction) ? copyWith(instruction, ownOperands(instruction)) : arithmetic(instruction);
    define(&instruction, made);
}

} // namespace texelscope::compiler
