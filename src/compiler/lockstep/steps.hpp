#pragma once

// The steps of lockstep.cpp, in their order. All but the last work on a copy of the code for one thread.

#include "compiler/passes/accesses.hpp"
#include "compiler/passes/passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <texelscope/lockstep.h>

namespace texelscope::compiler {

/// Functions that exist only between the steps.
namespace stand_ins {
constexpr llvm::StringLiteral threadIndex = "lockstep.index"; ///< (axis)
constexpr llvm::StringLiteral giveUpIf = "lockstep.give-up-if";
// Their types follow these names. `form` is a texelscope_rt::LaneAccess.
constexpr llvm::StringLiteral read = "lockstep.read";   ///< (pointer, form), which returns an array of integers
constexpr llvm::StringLiteral write = "lockstep.write"; ///< (pointer, form, integers...)
} // namespace stand_ins

/// What is done with a local variable that stays in memory.
struct LocalUses {
    llvm::SmallVector<llvm::Instruction*> accesses;
    bool escapes = false; ///< so those are not all
};
LocalUses usesOfLocal(llvm::AllocaInst& variable);

/// A copy whose calls are all inlined, with no hooks before its accesses. Null if it would be too large.
llvm::Function* flattenedCopy(llvm::Function& entry, const llvm::SmallPtrSetImpl<const llvm::Function*>& recursive);
/// Leaves no copy or fill of memory, only loads and stores.
void splitCopies(llvm::Function& function);
/// Each access that must be checked becomes a stand-in, and the members of one struct share theirs.
void replaceCheckedAccesses(llvm::Function& function);
/// Of the stand-in for a read or a write.
texelscope_rt::LaneAccess formOf(const llvm::CallInst& standIn);
/// Pairs each read with a write of the same bytes that is sure to follow it.
void markUpdates(llvm::Function& function);
/// Whether the last step knows it.
bool canWiden(const llvm::Instruction& instruction);
/// Cuts the code off at whatever it does not.
void giveUpAtOthers(llvm::Function& function);
void replaceBranchesThatGiveUp(llvm::Function& function);
/// `thread` must have simplified loops, whose values leave them through phis.
void widen(llvm::Function& thread, llvm::Function& warp);

} // namespace texelscope::compiler
