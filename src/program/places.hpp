#pragma once

#include "program/sources.hpp"
#include "trace/detail.hpp"

namespace texelscope {

/// Gives each place of the trace its lines in the user's files, from the program's debug information.
void resolvePlaces(Trace& trace, RunDetail& detail, const std::filesystem::path& program, const Sources& sources);

} // namespace texelscope
