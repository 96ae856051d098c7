#pragma once

#include "compiler/protocol.hpp"
#include "compiler/toolchain.hpp"

namespace texelscope::compiler {

/// Links a program or a shared library with the emulator.
Report link(const Toolchain& toolchain, const Words& inputs, const std::string& output, bool isLibrary);

/// Makes one object of several.
Report joinObjects(const Words& objects, const std::string& output);

} // namespace texelscope::compiler
