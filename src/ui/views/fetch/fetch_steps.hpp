#pragma once

#include "ui/views/fetch/surface_steps.hpp"

namespace texelscope {

// The parts of "This fetch" that a scenario's fetches and a program's have in common.

void drawCall(const std::string& call);
void drawSteps(const std::vector<ExplainedStep>& steps);

/// From the coordinates to the weighted texels, or why nothing is read. `sampler` is null where there is no texture.
void drawTextureSteps(const Scenario& scenario, const Sampler* sampler, const Footprint& footprint,
                      std::size_t component);

/// Lets the user choose among a value's components, on the current line.
void chooseComponent(std::size_t count, std::size_t& component);

} // namespace texelscope
