#pragma once

#include "compiler/protocol.hpp"
#include "program/sources.hpp"

namespace texelscope {

/// The compiler's errors as findings. `file` is blamed for one that has no line.
Findings compileErrors(const std::vector<compiler::Message>& messages, const std::string& file, const Sources& sources);

/// Its warnings, as notes.
Findings compileNotes(const std::vector<compiler::Message>& messages, const Sources& sources);

} // namespace texelscope
