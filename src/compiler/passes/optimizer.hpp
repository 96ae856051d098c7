#pragma once

#include <llvm/Passes/PassBuilder.h>

namespace texelscope::compiler {

/// Runs LLVM's own passes, named as `opt` takes them.
class Optimizer {
public:
    explicit Optimizer(llvm::TargetMachine& machine);

    void run(llvm::Module& module, llvm::StringRef passes);
    void run(llvm::Function& function, llvm::StringRef passes);

private:
    llvm::PassBuilder builder_;
    llvm::LoopAnalysisManager loops_;
    llvm::FunctionAnalysisManager functions_;
    llvm::CGSCCAnalysisManager cycles_;
    llvm::ModuleAnalysisManager modules_;
};

} // namespace texelscope::compiler
