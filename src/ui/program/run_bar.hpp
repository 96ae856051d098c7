#pragma once

#include "ui/program/program_scene.hpp"

namespace texelscope {

/// The buttons that run and save a program, and the question before its first run.
void drawRunBar(const ProgramScene& scene);

} // namespace texelscope
