#include "compiler/passes/optimizer.hpp"

namespace texelscope::compiler {

Optimizer::Optimizer(llvm::TargetMachine& machine) : builder_(&machine) {
    builder_.registerModuleAnalyses(modules_);
    builder_.registerCGSCCAnalyses(cycles_);
    builder_.registerFunctionAnalyses(functions_);
    builder_.registerLoopAnalyses(loops_);
    builder_.crossRegisterProxies(loops_, functions_, cycles_, modules_);
}

// Our own passes change the code in between, so no analysis is kept.

void Optimizer::run(llvm::Module& module, llvm::StringRef passes) {
    llvm::ModulePassManager manager;
    llvm::cantFail(builder_.parsePassPipeline(manager, passes));
    manager.run(module, modules_);
    modules_.clear();
}

void Optimizer::run(llvm::Function& function, llvm::StringRef passes) {
    llvm::FunctionPassManager manager;
    llvm::cantFail(builder_.parsePassPipeline(manager, passes));
    manager.run(function, functions_);
    functions_.clear();
}

} // namespace texelscope::compiler
