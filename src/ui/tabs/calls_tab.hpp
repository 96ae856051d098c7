#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

void drawCallsTab(const Scene& scene);

} // namespace texelscope
