// Zeroes the rest of a union that has an initializer, as g++ does. And leaves room after each local array, so that an
// index a little too large spoils no return address:
//
//     store { ptr null, [8 x i8] undef }    ->    store zeroinitializer
//     alloca [4 x i32]                      ->    alloca { [4 x i32], [64 x i8] }

#include "compiler/passes/passes.hpp"

#include <llvm/IR/InstIterator.h>

namespace texelscope::compiler {

using namespace llvm;

namespace {

Constant* withGapsZeroed(Constant* value) {
    if (isa<UndefValue>(value)) return Constant::getNullValue(value->getType());
    if (!isa<ConstantStruct, ConstantArray>(value)) return value;
    SmallVector<Constant*> parts;
    for (Value* part : value->operand_values()) parts.push_back(withGapsZeroed(cast<Constant>(part)));
    auto* const record = dyn_cast<StructType>(value->getType());
    return record != nullptr ? ConstantStruct::get(record, parts)
                             : ConstantArray::get(cast<ArrayType>(value->getType()), parts);
}

} // namespace

void zeroGapsInInitializers(Module& module) {
    for (GlobalVariable& variable : module.globals()) {
        if (variable.hasInitializer()) variable.setInitializer(withGapsZeroed(variable.getInitializer()));
    }
    for (Function& function : module) {
        for (Instruction& instruction : instructions(function)) {
            if (isa<StoreInst>(instruction) && isa<Constant>(instruction.getOperand(0)))
                instruction.setOperand(0, withGapsZeroed(cast<Constant>(instruction.getOperand(0))));
        }
    }
}

void padLocalArrays(Function& function) {
    constexpr std::uint64_t gapBytes = 64;
    for (Instruction& instruction : function.getEntryBlock()) {
        auto* const variable = dyn_cast<AllocaInst>(&instruction);
        if (variable != nullptr && variable->getAllocatedType()->isArrayTy() && !variable->isArrayAllocation())
            variable->setAllocatedType(StructType::get(
                variable->getAllocatedType(), ArrayType::get(Type::getInt8Ty(function.getContext()), gapBytes)));
    }
}

} // namespace texelscope::compiler
