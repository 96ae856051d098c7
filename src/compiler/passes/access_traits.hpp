#pragma once

#include "compiler/passes/accesses.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace texelscope::compiler {

/// What the code around an access shows of its purpose, by which the emulator judges a race and names its cause.
class AccessTraits {
public:
    explicit AccessTraits(llvm::Function& function);

    /// The bits of texelscope_rt::AccessTrait.
    [[nodiscard]] unsigned of(const Access& access) const;

private:
    [[nodiscard]] bool isPeek(const Access& access) const;

    llvm::DominatorTree dominators_;
    llvm::LoopInfo loops_;
    llvm::SmallPtrSet<const llvm::Loop*, 8> loopsWithBarrier_;
    llvm::SmallVector<const llvm::CallInst*> atomics_;
};

} // namespace texelscope::compiler
