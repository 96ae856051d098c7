#pragma once

#include "compiler/front/attempt.hpp"

#include <clang/Frontend/CompilerInstance.h>

namespace texelscope::compiler {

/// Takes each declaration from Clang's parser, edits it and generates its code. In the end it sets the attempt's
/// module.
std::unique_ptr<clang::ASTConsumer> makeTreeConsumer(clang::CompilerInstance& instance, Attempt& attempt);

} // namespace texelscope::compiler
