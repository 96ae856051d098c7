#pragma once

#include "program/sources.hpp"

namespace texelscope {

/// Gives each place of the trace its lines in the user's files, from the program's debug information.
void resolvePlaces(Trace& trace, const std::filesystem::path& program, const Sources& sources);

} // namespace texelscope
