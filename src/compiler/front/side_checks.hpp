#pragma once

#include "compiler/front/user_files.hpp"

namespace clang {
class CodeGenerator;
}

namespace texelscope::compiler {

/// Refuses what nvcc does of one side's uses of the other's functions and variables, and leaves the marks that the
/// passes need. It looks at the generated code, which has the calls of constructors and destructors too.
void checkSidesAndMark(clang::CodeGenerator& generator, const Job& job, const UserFiles& files, Report& report);

} // namespace texelscope::compiler
