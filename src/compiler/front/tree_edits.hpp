#pragma once

#include "compiler/front/user_files.hpp"

namespace clang {
class FieldDecl;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace texelscope::compiler {

// These change a function's syntax tree after Clang has checked it, and before it generates the code.

/// These add the calls of hints.h, and apply argument_order.hpp and undefined_constants.hpp.
void editHostFunction(clang::FunctionDecl& function, const UserFiles& files);
void editHostInitializer(clang::VarDecl& variable, const UserFiles& files);

/// Applies undefined_constants.hpp, and tells the emulator when a thread comes to a kernel's end with no return.
void editDeviceFunction(clang::FunctionDecl& function);
void editDeviceInitializer(clang::VarDecl& variable);

/// Has a member's `= {}` zero all its bytes, as g++ does, and not only a union's first member.
void editMember(clang::FieldDecl& member);

} // namespace texelscope::compiler
