#pragma once

#include "trace/trace.hpp"

namespace texelscope {

// The remarks by which a texture rule's finding names its texture.
constexpr const char* madeHere = "the texture or surface is made here";
constexpr const char* allocatedHere = "its memory is allocated here";
constexpr const char* happensHereToo = "the same happens here";

/// What was seen as the program ran and what the texture rules make of its trace. Faults come in the order that they
/// happened, each followed by its symptoms, and notes come last. The trace's places must have lines.
std::vector<ProgramFinding> diagnoseTrace(const Trace& trace);

/// A rule's finding, as one of a program.
ProgramFinding placedFinding(const Finding& finding, const Occasion& when);

/// The texture rules alone, on each site and each refused set-up. A symptom follows its cause.
std::vector<ProgramFinding> textureFindings(const Trace& trace);

} // namespace texelscope
