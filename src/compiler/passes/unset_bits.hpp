#pragma once

#include <llvm/IR/IRBuilder.h>

// Which bits of a value nothing has set, and how each operation hands that on.

namespace texelscope::compiler {

struct Unset {
    llvm::Value* bits = nullptr; ///< in the value's shape, made of integers
    /// The address of the variable's texelscope_rt::Declared, plus texelscope_rt::computedFromUnset.
    llvm::Value* origin = nullptr;
};

llvm::Type* bitsTypeOf(llvm::Type* type, const llvm::DataLayout& layout);
llvm::Constant* allBitsOf(llvm::Type* bitsType);
llvm::Value* anyBit(llvm::IRBuilder<>& builder, llvm::Value* bits);
llvm::Value* everyBit(llvm::IRBuilder<>& builder, llvm::Value* bits);
llvm::Value* isComputed(llvm::IRBuilder<>& builder, const Unset& unset);

/// Whether it only works a value out from its operands, and so decides nothing yet.
bool handsUnsetOn(const llvm::Instruction& instruction);
/// For such an instruction, if it is no phi. `of` gives each operand's.
Unset unsetAfter(llvm::IRBuilder<>& builder, llvm::Instruction& instruction,
                 llvm::function_ref<Unset(llvm::Value*)> of);

} // namespace texelscope::compiler
