#pragma once

#include "compiler/job.hpp"

namespace llvm {
class Module;
}

namespace texelscope::compiler {

/// Once, before any thread calls the other two.
void prepareCodeGenerator();

/// Turns what Clang generated into checked code for this processor.
void lower(llvm::Module& module, const Job& job, Report& report);

void writeObject(llvm::Module& module, const std::string& path, Report& report);

} // namespace texelscope::compiler
