#pragma once

#include "compiler/front/user_files.hpp"

#include <clang/AST/Stmt.h>

namespace texelscope::compiler {

/// Tells the passes the name of each local variable that they check, and whether it starts unset.
void noteLocalVariables(clang::DeclStmt& declarations, const UserFiles& files);

} // namespace texelscope::compiler
