#pragma once

#include "trace/trace.hpp"

namespace texelscope {

/// What was seen as the program ran and what the texture rules make of its trace. Faults come in the order that they
/// happened, each followed by its symptoms, and notes come last. The trace's places must have lines.
std::vector<ProgramFinding> diagnoseTrace(const Trace& trace);

/// The texture rules alone, on each site and each refused set-up. A symptom follows its cause.
std::vector<ProgramFinding> textureFindings(const Trace& trace);

} // namespace texelscope
