#include "compiler/passes/unset_bits.hpp"

#include "compiler/passes/accesses.hpp"

#include <texelscope/compiled_code.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

constexpr StringLiteral warpFunction = "texelscopeWarp";
constexpr unsigned warpValueArgument = 2;

bool isShuffle(const Instruction& instruction) {
    using texelscope_rt::WarpOperation;
    if (calleeOf(instruction) != warpFunction) return false;
    const auto* const known = dyn_cast<ConstantInt>(instruction.getOperand(0));
    const auto operation = static_cast<WarpOperation>(known != nullptr ? known->getZExtValue() : 0);
    return operation != WarpOperation::Sync && operation != WarpOperation::Ballot && operation != WarpOperation::Match;
}

unsigned partsOf(const Type* aggregate) {
    return aggregate->isStructTy() ? aggregate->getStructNumElements()
                                   : static_cast<unsigned>(aggregate->getArrayNumElements());
}

Value* asOneNumber(IRBuilder<>& builder, Value* bits) {
    return builder.CreateBitCast(
        bits, builder.getIntNTy(static_cast<unsigned>(bits->getType()->getPrimitiveSizeInBits().getFixedValue())));
}

/// The optimizer takes structs apart and joins them with these, so they must be exact. Null for any other operation.
Value* exactBits(IRBuilder<>& builder, Instruction& step, Type* type, function_ref<Unset(Value*)> of) {
    Value* const left = step.getOperand(0);
    const auto bitsAt = [&](unsigned operand) { return of(step.getOperand(operand)).bits; };
    switch (step.getOpcode()) {
    case Instruction::Freeze:
    case Instruction::AddrSpaceCast: return bitsAt(0);
    case Instruction::BitCast: return builder.CreateBitCast(bitsAt(0), type);
    case Instruction::SExt: return builder.CreateSExt(bitsAt(0), type);
    case Instruction::ZExt:
    case Instruction::Trunc:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr: return builder.CreateZExtOrTrunc(bitsAt(0), type);
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
        if (!isa<Constant>(step.getOperand(1))) return nullptr;
        return builder.CreateBinOp(cast<BinaryOperator>(step).getOpcode(), bitsAt(0), step.getOperand(1));
    case Instruction::And:
    case Instruction::Or: {
        // A set bit on one side may settle the result.
        const auto leavesOpen = [&](Value* value, Value* bits) {
            return builder.CreateOr(step.getOpcode() == Instruction::And ? value : builder.CreateNot(value), bits);
        };
        return builder.CreateOr(builder.CreateAnd(bitsAt(0), leavesOpen(step.getOperand(1), bitsAt(1))),
                                builder.CreateAnd(bitsAt(1), leavesOpen(left, bitsAt(0))));
    }
    case Instruction::ExtractValue:
        return builder.CreateExtractValue(bitsAt(0), cast<ExtractValueInst>(step).getIndices());
    case Instruction::InsertValue:
        return builder.CreateInsertValue(bitsAt(0), bitsAt(1), cast<InsertValueInst>(step).getIndices());
    case Instruction::ExtractElement: return builder.CreateExtractElement(bitsAt(0), step.getOperand(1));
    case Instruction::InsertElement: return builder.CreateInsertElement(bitsAt(0), bitsAt(1), step.getOperand(2));
    case Instruction::ShuffleVector:
        return builder.CreateFreeze(
            builder.CreateShuffleVector(bitsAt(0), bitsAt(1), cast<ShuffleVectorInst>(step).getShuffleMask()));
    default: return nullptr;
    }
}

/// Each lane gets the origin from the lane whose value it gets, by the same call.
Unset afterShuffle(IRBuilder<>& builder, const Instruction& shuffle, const Unset& own) {
    Instruction* const origin = shuffle.clone();
    origin->setOperand(warpValueArgument,
                       builder.CreateSelect(anyBit(builder, own.bits), own.origin, builder.getInt64(0)));
    builder.Insert(origin);
    return {builder.CreateSExt(builder.CreateIsNotNull(origin), own.bits->getType()), origin};
}

Unset afterSelect(IRBuilder<>& builder, SelectInst& choice, function_ref<Unset(Value*)> of) {
    Value* const condition = choice.getCondition();
    const Unset yes = of(choice.getTrueValue());
    const Unset no = of(choice.getFalseValue());
    Value* const isBlind = anyBit(builder, of(condition).bits);
    return {builder.CreateSelect(isBlind, allBitsOf(yes.bits->getType()),
                                 builder.CreateSelect(condition, yes.bits, no.bits)),
            builder.CreateSelect(isBlind, builder.CreateOr(of(condition).origin, texelscope_rt::computedFromUnset),
                                 builder.CreateSelect(condition, yes.origin, no.origin))};
}

} // namespace

Type* bitsTypeOf(Type* type, const DataLayout& layout) {
    if (type->isArrayTy())
        return ArrayType::get(bitsTypeOf(type->getArrayElementType(), layout), type->getArrayNumElements());
    if (auto* const record = dyn_cast<StructType>(type)) {
        SmallVector<Type*> members;
        for (Type* member : record->elements()) members.push_back(bitsTypeOf(member, layout));
        return StructType::get(type->getContext(), members, record->isPacked());
    }
    const auto bits = static_cast<unsigned>(layout.getTypeSizeInBits(type->getScalarType()).getFixedValue());
    return type->getWithNewType(IntegerType::get(type->getContext(), bits));
}

Constant* allBitsOf(Type* bitsType) {
    if (!bitsType->isAggregateType()) return Constant::getAllOnesValue(bitsType);
    SmallVector<Constant*> parts;
    for (unsigned i = 0; i < partsOf(bitsType); ++i)
        parts.push_back(allBitsOf(ExtractValueInst::getIndexedType(bitsType, i)));
    return bitsType->isStructTy() ? ConstantStruct::get(cast<StructType>(bitsType), parts)
                                  : ConstantArray::get(cast<ArrayType>(bitsType), parts);
}

Value* anyBit(IRBuilder<>& builder, Value* bits) {
    if (!bits->getType()->isAggregateType()) return builder.CreateIsNotNull(asOneNumber(builder, bits));
    Value* any = builder.getFalse();
    for (unsigned i = 0; i < partsOf(bits->getType()); ++i)
        any = builder.CreateOr(anyBit(builder, builder.CreateExtractValue(bits, i)), any);
    return any;
}

Value* everyBit(IRBuilder<>& builder, Value* bits) {
    if (!bits->getType()->isIntegerTy()) return builder.getFalse();
    return builder.CreateICmpEQ(bits, allBitsOf(bits->getType()));
}

Value* isComputed(IRBuilder<>& builder, const Unset& unset) {
    return builder.CreateAnd(anyBit(builder, unset.bits), builder.CreateIsNotNull(builder.CreateAnd(
                                                              unset.origin, texelscope_rt::computedFromUnset)));
}

bool handsUnsetOn(const Instruction& instruction) {
    if (const auto* const call = dyn_cast<CallInst>(&instruction))
        return !call->getType()->isVoidTy() && (call->doesNotAccessMemory() || isShuffle(*call));
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, PHINode, FreezeInst, GetElementPtrInst,
               ExtractValueInst, InsertValueInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(
        instruction);
}

Unset unsetAfter(IRBuilder<>& builder, Instruction& instruction, function_ref<Unset(Value*)> of) {
    if (isShuffle(instruction))
        return afterShuffle(builder, instruction, of(instruction.getOperand(warpValueArgument)));
    auto* const choice = dyn_cast<SelectInst>(&instruction);
    if (choice != nullptr && !choice->getCondition()->getType()->isVectorTy()) return afterSelect(builder, *choice, of);

    Value* any = nullptr;
    Value* origin = nullptr;
    for (Value* operand : instruction.operand_values()) {
        if (!isa<Instruction>(operand)) continue;
        const Unset own = of(operand);
        if (isa<ConstantData>(own.origin)) continue;
        Value* const isUnset = anyBit(builder, own.bits);
        origin = origin == nullptr ? own.origin : builder.CreateSelect(isUnset, own.origin, origin);
        any = any == nullptr ? isUnset : builder.CreateOr(any, isUnset);
    }
    Type* const type = bitsTypeOf(instruction.getType(), instruction.getDataLayout());
    if (any == nullptr) return {Constant::getNullValue(type), builder.getInt64(0)};
    if (Value* const bits = exactBits(builder, instruction, type, of)) return {bits, origin};
    return {builder.CreateSelect(any, allBitsOf(type), Constant::getNullValue(type)),
            builder.CreateOr(origin, texelscope_rt::computedFromUnset)};
}

} // namespace texelscope::compiler
