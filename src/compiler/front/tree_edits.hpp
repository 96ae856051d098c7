#pragma once

#include "compiler/front/user_files.hpp"

namespace clang {
class FunctionDecl;
}

namespace texelscope::compiler {

// These change a function's syntax tree after Clang has checked it, and before it generates the code.

/// Adds the calls of hints.h, and has arguments evaluated from the last to the first, as g++ and Visual Studio do.
void editHostFunction(clang::FunctionDecl& function, const UserFiles& files);

/// Tells the emulator when a thread comes to the kernel's end with no return.
void editKernel(clang::FunctionDecl& kernel);

} // namespace texelscope::compiler
