#pragma once

#include <clang/AST/Expr.h>

namespace texelscope::compiler {

/// Clang leaves no operation for the passes to define where the operands are constants, as in `int best = INFINITY` or
/// `1u << 32`. Returns the number that nvcc works out for such an expression, or the expression.
clang::Expr* withDefinedConstant(const clang::ASTContext& tree, clang::Expr& value, bool isOnDevice);

} // namespace texelscope::compiler
