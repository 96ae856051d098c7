#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

namespace texelscope::compiler {

/// What an instruction does to one stretch of memory.
struct Access {
    llvm::Instruction* before = nullptr;
    llvm::Value* pointer = nullptr;
    llvm::Value* bytes = nullptr;
    llvm::Align alignment;
    bool writes = false;
    bool isVolatile = false;

    [[nodiscard]] std::optional<std::uint64_t> knownBytes() const {
        const auto* const known = llvm::dyn_cast<llvm::ConstantInt>(bytes);
        return known != nullptr ? std::optional(known->getZExtValue()) : std::nullopt;
    }
};

/// A copy's read comes before its write.
llvm::SmallVector<Access, 2> accessesOf(llvm::Instruction& instruction);

/// The copy of which the optimizer made this load or store; see markWholeAccesses.
inline const llvm::MDNode* copyOf(const llvm::Instruction& instruction) {
    return instruction.getMetadata(llvm::LLVMContext::MD_access_group);
}

bool readsConstant(const Access& access, const llvm::Value* object);
/// Of device code: to a local variable, an argument or a constant, of which the emulator need not know.
bool isThreadsOwn(const Access& access);

/// The one variable that the pointer can lead into, or null.
llvm::Value* onlyObjectOf(const llvm::Value* pointer);

/// The name of the function that it calls. Empty for any other instruction.
llvm::StringRef calleeOf(const llvm::Instruction& instruction);

} // namespace texelscope::compiler
