#pragma once

#include "compiler/job.hpp"

namespace llvm {
class Module;
}

namespace texelscope::compiler {

/// Turns what Clang generated into checked code for this processor.
void lower(llvm::Module& module, const Job& job, Report& report);

} // namespace texelscope::compiler
