#pragma once

#include "compiler/job.hpp"

#include <llvm/IR/Module.h>

namespace texelscope::compiler {

/// Some of a module's definitions, in a form that another thread can take up.
struct ModulePart {
    std::string bitcode;
    bool isRough = false; ///< its functions are not worth the optimizing code generator's time
};

/// Empty for a small module. The parts do not depend on the number of cores, so neither does the program.
std::vector<ModulePart> splitIfLarge(llvm::Module& module, const Job& job);

} // namespace texelscope::compiler
