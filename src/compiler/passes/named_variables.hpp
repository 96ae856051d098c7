#pragma once

#include <llvm/IR/Module.h>

namespace texelscope::compiler {

/// Whether it is one of the source's local variables, or the stand-in for what an unset one holds.
bool isNamed(const llvm::Value& variable);
/// Whether it is that stand-in; see named_variables.cpp.
bool isUnsetSource(const llvm::Value* variable);

/// A texelscope_rt::Declared for a local or a global variable. It has no name for anything else.
llvm::Constant* declarationFor(llvm::Module& module, const llvm::Value* variable);

} // namespace texelscope::compiler
