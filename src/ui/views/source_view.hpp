#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

/// The texels, with the footprint of the fetch in focus.
void drawSourceView(const Scene& scene);

} // namespace texelscope
