#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

/// Draws nothing unless the run failed or gave only zeros.
void drawBanners(const Scene& scene);

/// The samples, under a banner where something went wrong.
void drawResultView(const Scene& scene);

} // namespace texelscope
