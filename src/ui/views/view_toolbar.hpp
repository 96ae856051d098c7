#pragma once

#include "ui/views/compare_view.hpp"

namespace texelscope {

/// `open` is the scenario that the user is editing, which can be pinned for a comparison.
void drawViewToolbar(const Scene& scene, CompareView& compare, const Scenario& open);

/// A flat texture has no 3D view.
Layout layoutShown(const ViewState& view, const Scenario& open);

} // namespace texelscope
