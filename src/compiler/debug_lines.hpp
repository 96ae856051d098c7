#pragma once

#include "compiler/toolchain.hpp"

namespace texelscope::compiler {

/// Writes the CodeLines of the user's files beside a linked program, from its debug information. Throws UserError.
void writeCodeLines(const std::string& program, const Toolchain& toolchain);

} // namespace texelscope::compiler
