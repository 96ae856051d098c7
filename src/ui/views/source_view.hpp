#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

/// The texels, with the footprint of the fetch in focus. Dragging over them moves a probe.
/// Returns the transform that the user has dragged the handles to, which start from that of `open`.
std::optional<Transform> drawSourceView(const Scene& scene, const Scenario& open);

} // namespace texelscope
