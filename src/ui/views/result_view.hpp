#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

/// The samples, under a banner where something went wrong.
void drawResultView(const Scene& scene);

} // namespace texelscope
