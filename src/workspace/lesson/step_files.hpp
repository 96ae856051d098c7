#pragma once

#include "formats/lessons/lesson.hpp"
#include "workspace/program/program_document.hpp"

namespace texelscope {

/// Refuses a program that would not be the same one as a step.
void requireFitForStep(ProgramDocument& program);

/// Its texts, under the names that a step gives them. Of two files that get one name, only one is there.
[[nodiscard]] ProgramFiles filesOf(ProgramDocument& program);

/// A solution replaces the start's files by name. So where the two differ in one name, as after Save as, `files` take
/// that of `other`.
[[nodiscard]] ProgramFiles namedLike(ProgramFiles files, const ProgramFiles& other);

} // namespace texelscope
