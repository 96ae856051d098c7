#pragma once

#include "compiler/lockstep/steps.hpp"

#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/IntrinsicInst.h>

namespace texelscope::compiler {

/// Local variables whose elements all have one size. A warp keeps each element's lanes side by side.
using InterleavedLocals = llvm::SmallPtrSet<const llvm::Value*, 8>;

/// Writes a warp's code for a thread's instructions. A value that is the same in all lanes is *uniform*, and stays as
/// it is. Any other is *wide*: a vector, or an aggregate of them. What an idle lane holds means nothing.
class WarpBuilder : public llvm::IRBuilder<> {
public:
    WarpBuilder(llvm::Function& thread, llvm::Function& warp, const llvm::UniformityInfo& uniformity,
                const InterleavedLocals& interleaved);

    // Of the thread's values.
    [[nodiscard]] bool isUniform(const llvm::Value* value) const { return !uniformity_.isDivergent(value); }
    [[nodiscard]] llvm::Type* typeFor(const llvm::Value* value) const;
    llvm::Value* own(llvm::Value* value) const; ///< uniform or wide, as it is
    llvm::Value* wide(llvm::Value* value);
    void define(const llvm::Value* value, llvm::Value* made) { made_[value] = made; }
    /// The running lanes in which it is true.
    llvm::Value* lanesWhere(llvm::Value* condition);

    /// Of any but a phi or a block's last.
    void add(llvm::Instruction& instruction);
    void giveUpIf(llvm::Value* flag, llvm::StringRef hook = "texelscopeLockstepGiveUp");
    llvm::Value* blend(llvm::Value* chosenLanes, llvm::Value* chosen, llvm::Value* others);
    llvm::BasicBlock* newBlock() { return llvm::BasicBlock::Create(getContext(), "", &warp_); }
    llvm::AllocaInst* newVariable(llvm::Type* type);
    /// Moves what seldom runs out of the way.
    void finish() {
        for (const auto& [hook, block] : givingUp_) {
            if (block != &warp_.back()) block->moveAfter(&warp_.back());
        }
    }

    llvm::Value* lanes = nullptr;     ///< that run, with a bit for each
    llvm::AllocaInst* live = nullptr; ///< those that have not ended

private:
    // In wide_values.cpp.
    static llvm::Type* wideType(llvm::Type* type);
    llvm::Value* spread(llvm::Value* uniform);
    llvm::Value* bitsOf(llvm::Value* flags);
    llvm::Value* flagsOf(llvm::Value* bits);
    llvm::Instruction* copyWith(llvm::Instruction& instruction, llvm::ArrayRef<llvm::Value*> operands);
    /// In a loop over the running lanes, whose operands are given, wide or not.
    llvm::Value* laneByLane(llvm::Instruction& instruction, llvm::SmallVector<llvm::Value*> operands);
    llvm::SmallVector<llvm::Value*> ownOperands(llvm::Instruction& instruction) const;
    llvm::Value* arithmetic(llvm::Instruction& instruction);
    llvm::Value* divided(llvm::Instruction& division);
    llvm::Value* saturated(llvm::IntrinsicInst& conversion);
    llvm::Value* intrinsic(llvm::IntrinsicInst& call);

    // In wide_memory.cpp.
    /// Room for the widest values. Each use is over before the next instruction's starts.
    llvm::Value* scratch(std::size_t number);
    llvm::Value* inScratch(std::size_t number, llvm::ArrayRef<llvm::Value*> rows);
    llvm::Value* local(llvm::AllocaInst& variable);
    llvm::Value* ownAccess(llvm::Instruction& access);
    llvm::Value* callWithAddresses(llvm::CallInst& standIn, llvm::StringRef hook, llvm::Value* values,
                                   llvm::Type* result);
    llvm::Value* checkedRead(llvm::CallInst& standIn);
    void checkedWrite(llvm::CallInst& standIn);

    // In wide_calls.cpp.
    llvm::Value* call(llvm::CallInst& call);
    llvm::Value* atomic(llvm::CallInst& call);
    llvm::Value* exchange(llvm::CallInst& call);
    llvm::Value* fetch(llvm::CallInst& call);
    void probe(llvm::CallInst& call);

    llvm::Function& warp_;
    const llvm::UniformityInfo& uniformity_;
    const InterleavedLocals& interleaved_;
    llvm::DenseMap<const llvm::Value*, llvm::Value*> made_;
    llvm::SmallVector<llvm::Value*> scratch_;
    std::map<llvm::StringRef, llvm::BasicBlock*> givingUp_; ///< by hook
};

/// Whether the call's result differs between lanes whatever it is given, or never does. Empty for neither.
std::optional<bool> isResultWide(const llvm::CallInst& call);

} // namespace texelscope::compiler
