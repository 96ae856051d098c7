#pragma once

#include "ui/program/program_scene.hpp"

namespace texelscope {

/// The program's textures, with the picked one's descriptor to change.
void drawTexturesPane(const ProgramScene& scene);

/// The calls and launches in order, each launch with its fetch sites.
void drawCallsPane(const ProgramScene& scene);

} // namespace texelscope
