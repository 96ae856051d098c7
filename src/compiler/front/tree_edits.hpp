#pragma once

#include "compiler/front/user_files.hpp"

namespace clang {
class FieldDecl;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace texelscope::compiler {

// These change a function's syntax tree after Clang has checked it, and before it generates the code.

/// These apply undefined_constants.hpp. On the host they also apply argument_order.hpp and add the calls of hints.h. A
/// kernel tells the emulator when a thread comes to its end with no return.
void editFunction(clang::FunctionDecl& function, const UserFiles& files);
void editInitializer(clang::VarDecl& variable, const UserFiles& files);

/// Has a member's `= {}` zero all its bytes, as g++ does, and not only a union's first member.
void editMember(clang::FieldDecl& member);

} // namespace texelscope::compiler
