#pragma once

#include "ui/views/scene.hpp"

namespace texelscope {

/// Whether the transform can be worked with handles on a flat picture.
bool hasFlatHandles(const Scenario& scenario);

/// A frame on the source, which shows the transform. Returns the one that a drag asks for.
std::optional<Transform> drawTransformHandles(const Canvas& canvas, const Scenario& scenario);

/// The outline of the ground that a transformed grid's slice covers.
void drawSampledOutline(const Canvas& canvas, const Evaluation& run, std::size_t slice);

/// Handles move in these steps, so that a saved file has short numbers.
double roundedTo(double value, double stepsPerUnit);

} // namespace texelscope
