#pragma once

#include "compiler/job.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace texelscope::compiler {

/// Once, before any thread calls the others.
void prepareCodeGenerator();

std::unique_ptr<llvm::TargetMachine> machineFor(const llvm::Triple& triple,
                                                llvm::CodeGenOptLevel level = llvm::CodeGenOptLevel::Less);

/// The bytes of one object, or of several for a large module. They count only if the report has no errors.
std::vector<std::string> generateObjects(llvm::Module& module, const Job& job, Report& report);

} // namespace texelscope::compiler
