#pragma once

#include <clang/AST/Expr.h>

namespace texelscope::compiler {

/// Clang works out a call's arguments from the first to the last. g++ and Visual Studio, which compile the host's code
/// for nvcc, start from the last, and `make_float2(rand(), rand())` shows it. Returns what takes the expression's
/// place.
clang::Expr* withArgumentsBackwards(clang::ASTContext& tree, clang::Expr& whole, bool isInLambda);

} // namespace texelscope::compiler
