#pragma once

// Gives each kernel a second form, which runs a warp's 32 lanes together in the processor's vectors. It is made from
// the code for one thread, with all its checks; include/texelscope/lockstep.h has what it calls.

#include "compiler/passes/optimizer.hpp"
#include "compiler/passes/passes.hpp"

namespace texelscope::compiler {

/// Declares the second form, so that it can be registered.
llvm::Function* declareLockstep(const KernelEntry& kernel);

/// Defines those, or puts null in the place of one that cannot be had. The code for one thread must have its checks,
/// and be as yet untidied. `processor` is empty if this one's vectors are too narrow.
void defineLockstep(llvm::Module& module, const std::vector<KernelEntry>& kernels, llvm::StringRef processor,
                    Optimizer& optimizer);

} // namespace texelscope::compiler
