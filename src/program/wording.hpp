#pragma once

#include "program/check.hpp"

namespace texelscope {

// What the terminal and the window both say of a run.

/// Whether a note says only what a texture is like, such as how precise, and is therefore not shown unasked.
bool onlyDescribes(const ProgramFinding& finding);

/// The message with its capital and its full stop.
std::string sentencesOf(const ProgramFinding& finding);

/// A sentence on how the program ended, and how much it did.
std::string describeEnd(const CheckResult& result);

} // namespace texelscope
